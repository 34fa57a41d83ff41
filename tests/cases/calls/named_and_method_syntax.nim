type Account = object
  cents: int

func balance(account: Account): int = account.cents
proc `balance=`(account: var Account; cents: int) = account.cents = cents
proc deposit(account: var Account; cents = 100; fee = 0) = account.balance = account.balance + cents - fee
func `[]`(account: Account; divisor: int): int = account.cents div divisor

var account = Account()
account.deposit(fee = 1)
deposit account, 5
let share = account[2]

## A ledger with transfers that fail cleanly: distinct types, raises, defer.
import std/syncio
import deps/money

type
  AccountId = distinct int
  Account = object
    owner: string
    balance: Cents
    overdraft: Cents
    currency: string = "EUR"
    frozen: bool
  Bank = object
    accounts: seq[Account]
    attempts: int

func `==`(a, b: AccountId): bool {.borrow.}

proc open(b: var Bank; owner: sink string; deposit: Cents): AccountId =
  result = AccountId(b.accounts.len)
  b.accounts.add Account(owner: owner, balance: deposit, overdraft: 5.euros)

proc slot(b: Bank; id: AccountId): int {.raises.} =
  result = int(id)
  if result < 0 or result >= b.accounts.len: raise KeyError
  if b.accounts[result].frozen: raise PermissionDenied

proc adjust(b: var Bank; id: AccountId; delta: Cents) {.raises.} =
  let i = b.slot(id)
  let after = b.accounts[i].balance + delta
  if after + b.accounts[i].overdraft < Cents(0): raise RangeError
  b.accounts[i].balance = after

proc move(b: var Bank; src, dst: AccountId; amount: Cents) {.raises.} =
  b.adjust(src, Cents(0) - amount)
  try:
    b.adjust(dst, amount)
  except ErrorCode as e:
    b.adjust(src, amount)
    echo "  rolled back ", $amount
    raise e

proc transfer(b: var Bank; src, dst: AccountId; amount: Cents) {.raises.} =
  defer: inc b.attempts
  if src == dst or amount <= Cents(0): raise ValueError
  b.move(src, dst, amount)

func explain(e: ErrorCode; amount: Cents): string =
  case e
  of RangeError: "insufficient funds for " & $amount
  of KeyError: "no such account"
  else: "refused: " & $e

proc attempt(b: var Bank; src, dst: AccountId; amount: Cents) =
  try:
    b.transfer(src, dst, amount)
    echo "moved ", $amount
  except ErrorCode as e:
    echo explain(e, amount)
  finally:
    echo "  attempts so far: ", b.attempts

proc main() =
  var bank = Bank(accounts: @[])
  let ada = bank.open("Ada", 120.euros)
  let bob = bank.open("Bob", Cents(1999))
  let eve = bank.open("Eve", 5.euros)
  bank.accounts[int(eve)].frozen = true
  bank.attempt(ada, bob, 45.euros)
  bank.attempt(bob, ada, 70.euros)
  bank.attempt(bob, ada, 68.euros)
  bank.attempt(ada, eve, 1.euros)
  bank.attempt(ada, AccountId(9), 2.euros)
  bank.attempt(ada, ada, 2.euros)
  var total = Cents(0)
  for a in bank.accounts:
    echo a.owner, ": ", $a.balance, " ", a.currency, " (interest ", $a.balance.percent(3), ")"
    total = total + a.balance
  echo "total ", $total

main()
#### deps/money.nim
## Amounts of money as a distinct integer.
type Cents* = distinct int

func `+`*(a, b: Cents): Cents {.borrow.}
func `-`*(a, b: Cents): Cents {.borrow.}
func `<`*(a, b: Cents): bool {.borrow.}
func `<=`*(a, b: Cents): bool {.borrow.}
func `==`*(a, b: Cents): bool {.borrow.}

func euros*(n: int): Cents = Cents(n * 100)
func percent*(a: Cents; p: int): Cents = Cents(int(a) * p div 100)

func `$`*(a: Cents): string =
  let n = abs(int(a))
  result = (if int(a) < 0: "-" else: "") & $(n div 100) & "."
  if n mod 100 < 10: result.add '0'
  result.add $(n mod 100)

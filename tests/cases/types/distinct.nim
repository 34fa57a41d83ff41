type Cents = distinct int

func `+`(a, b: Cents): Cents {.borrow.}
func `==`(a, b: Cents): bool {.borrow.}
converter fromDollars(dollars: float): Cents = Cents(int(dollars * 100.0))

let price: Cents = 1.5
let isEven = price + Cents(50) == Cents(200)

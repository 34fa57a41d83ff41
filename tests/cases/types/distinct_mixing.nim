type Cents = distinct int

let price: Cents = 150 # error E0200
let plain: int = Cents(1) # error E0200

type P = object
  x, y: int
let a = P(1, 2) # error E0106
let b = P(x = 1) # error E0605
let c = P(x: "a", y: 2.0) # error E0600 # error E0600
let d = P(x: 1, x: 2) # error E0801
let e = P
let f = P.x # error E0300

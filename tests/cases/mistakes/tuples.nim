let t = (a: 1, b: "x")
let (p, q, r) = t # error E0208
let u = t.c # error E0300
let v = t[2] # error E0208
let w: (int, int) = t # error E0200
let (m, n) = 3 # error E0600

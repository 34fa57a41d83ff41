type Meters = distinct float
let a = Meters(1.0)
let b = a + a # error E0601
let c: float = a # error E0200
let d: Meters = 2.0 # error E0200
if a == a: discard # error E0601

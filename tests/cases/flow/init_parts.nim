type P = object
  x, y: int
proc a() =
  var p: P
  p.x = 1 # error E0406
proc b() =
  var s: array[3, int]
  s[0] = 1 # error E0406
proc c() =
  var s {.noinit.}: array[3, int]
  s[0] = 1
proc d() =
  var x: int
  let p = addr x # error E0406

type P = object
  x, y: int
proc two(a: var int; b: int) = discard
proc both(a, b: var int) = discard
proc twice(x: int): int = x * 2
proc a() =
  var p = P(x: 1, y: 2)
  both p.x, p.y
  two p.x, twice(p.x)
  two p.x, p.x + 1
  both p.x, p.x # error E0405
proc b() =
  var s = [1, 2]
  two s[0], s[1] # error E0405

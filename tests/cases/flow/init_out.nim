proc set(o: out int) = o = 1
proc maybe(c: bool; o: out int) = # error E0406
  if c: o = 1
proc relay(o: out int) = set(o)
proc change(v: var int) = discard
proc a(): int =
  var x: int
  set x
  result = x
proc b() =
  var x: int
  change x # error E0406

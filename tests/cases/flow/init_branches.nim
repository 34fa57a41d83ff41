proc use(x: int) = discard
proc a(c: bool) =
  var x: int
  if c: x = 1
  use x # error E0406
proc b(c: bool) =
  var x: int
  if c: x = 1
  else: x = 2
  use x
proc d(c: int) =
  var x: int
  case c
  of 0: x = 1
  of 1: return
  else: x = 3
  use x
proc e(c: int) =
  var x: int
  case c
  of 0: x = 1
  of 1: discard
  else: x = 3
  use x # error E0406

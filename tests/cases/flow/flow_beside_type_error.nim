proc use(x: int) = discard
proc a(c: bool) =
  var x: int
  var y: int
  y = missing # error E0100
  use y
  use x # error E0406

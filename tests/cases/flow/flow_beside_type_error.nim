proc use(x: int) = discard
proc a(c: bool) =
  var x: int
  var y: int
  y = missing # error
  use y
  use x # error

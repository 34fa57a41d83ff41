proc use(x: int) = discard
proc a() =
  var x: int
  proc inner() {.closure.} = use x # error E0406
  x = 1
  inner()
proc b() =
  var x = 1
  proc inner() {.closure.} = use x
  inner()

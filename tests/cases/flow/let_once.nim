proc a(c: bool) =
  let x: int
  if c: x = 1
  else: x = 2
  x = 3 # error
proc b() =
  let x = 1
  proc inner() {.closure.} =
    x = 2 # error
let top = 1
top = 2 # error

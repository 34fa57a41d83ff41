proc a(c: bool) =
  let x: int
  if c: x = 1
  else: x = 2
  x = 3 # error E0400
proc b() =
  let x = 1
  proc inner() {.closure.} =
    x = 2 # error E0400
let top = 1
top = 2 # error E0400

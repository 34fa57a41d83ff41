proc use(x: int) = discard
proc risky(): int {.raises.} = 1
proc a() =
  var x: int
  try: x = risky()
  except: discard
  use x # error E0406
proc b() =
  var x: int
  try: x = risky()
  except: x = 0
  use x
proc c() =
  var x: int
  try: x = risky()
  except: use x # error E0406
proc d() =
  var x: int
  try: discard
  finally: x = 1
  use x
proc e(): int =
  defer: use 1
  result = 2

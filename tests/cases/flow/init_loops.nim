proc use(x: int) = discard
proc a(c: bool) =
  var x: int
  while c: x = 1
  use x # error E0406
proc b(c: bool) =
  var x: int
  while true:
    x = 1
    if c: break
  use x
proc d(c: bool) =
  var x: int
  while true:
    if c: break
    x = 1
  use x # error E0406
proc e(c: bool) =
  var x: int
  block outer:
    while true:
      if c:
        x = 1
        break outer
      continue
  use x
proc f(c: bool) =
  var x: int
  for i in 0..3:
    if c: break
    x = i
  use x # error E0406
proc g() =
  var x: int
  for i in 0..3:
    x += i # error E0406

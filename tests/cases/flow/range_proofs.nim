type Digit = range[0..9]
proc a(x: int) =
  var d: Digit = x # error E0408
proc b(x: int) =
  if x >= 0 and x <= 9:
    var d: Digit = x
proc c(x: int) =
  if x >= 0 and x <= 10:
    var d: Digit = x # error E0408
proc d(x: int) =
  if x < 0: return
  if x > 9: return
  var d: Digit = x
proc e(x: range[2..5]) =
  var d: Digit = x
proc f(x: int) =
  case x
  of 1..4:
    var d: Digit = x
  else:
    var d: Digit = x # error E0408
proc g() =
  var d: Digit = 3
  d = 10 # error E0202
proc h(x, y: int) =
  if x >= 0 and x < y and y <= 10:
    var d: Digit = x
proc i() =
  var x: int
  x = 4
  var d: Digit = x
  x = x + 6
  d = x # error E0408

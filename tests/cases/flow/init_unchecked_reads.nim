type P = object
  x: int
proc a(): P =
  var x: int
  if x > 0: discard
  result = P(x: x)

proc pick[T](c: bool; v: T): T =
  var x: T
  if c: x = v
  result = x # error E0406
proc unused[T](): T =
  var x: T
  result = x
discard pick(true, 1)
discard pick(true, "a")

proc use(x: int) = discard
proc a(c: bool) =
  var x: int
  let y = if c: x else: 2 # error
proc b(c: bool) =
  var x: bool
  let y = c and x # error
proc d() =
  var s: string
  if s.len > 0: discard # error
proc e() =
  var x: int
  case x # error
  of 0: discard
  else: discard
iterator f(): int =
  var x: int
  yield x # error

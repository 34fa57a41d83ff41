proc use(x: int) = discard
proc a(c: bool) =
  var x: int
  let y = if c: x else: 2 # error E0406
proc b(c: bool) =
  var x: bool
  let y = c and x # error E0406
proc d() =
  var s: string
  if s.len > 0: discard # error E0406
proc e() =
  var x: int
  case x # error E0406
  of 0: discard
  else: discard
iterator f(): int =
  var x: int
  yield x # error E0406

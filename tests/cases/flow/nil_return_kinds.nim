type N = ref object
  v: int
proc a(c: bool): N =
  return if c: N(v: 1) else: nil # error
proc b[T](x: T): ref T =
  return nil # error
proc d(c: bool): N =
  defer: discard
  return nil # error
template bail() = return nil # error
proc e(): N =
  bail()
discard b(1)

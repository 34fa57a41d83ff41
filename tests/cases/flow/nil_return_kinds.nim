type N = ref object
  v: int
proc a(c: bool): N =
  return if c: N(v: 1) else: nil # error E0407
proc b[T](x: T): ref T =
  return nil # error E0407
proc d(c: bool): N =
  defer: discard
  return nil # error E0407
template bail() = return nil # error E0407
proc e(): N =
  bail()
discard b(1)

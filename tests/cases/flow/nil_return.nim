type N = ref object
  v: int
proc a(c: bool): N =
  if c: return N(v: 1)
  return nil # error
proc b(): ptr int =
  return nil
proc d(): nil N =
  return nil

# differs: nimsem accepts `return nil` for a not-nil ref

type N = ref object
  v: int
proc a(c: bool): N =
  if c: return N(v: 1)
  return nil # error E0407
proc b(): ptr int =
  return nil # warning E0407
proc d(): nil N =
  return nil

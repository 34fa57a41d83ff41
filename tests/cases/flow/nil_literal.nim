type N = ref object
  v: int
type H = object
  n: N
proc take(n: N) = discard
proc a() =
  var n: N = nil # error
proc b() =
  take nil # error
proc c(): N =
  result = nil # error
proc d(m: nil N) =
  let h = H(n: m) # error
proc e(m: nil N; c: bool) =
  let n: N = if c: N(v: 1) else: m # error

type N = ref object
  v: int
type H = object
  n: N
proc take(n: N) = discard
proc a() =
  var n: N = nil # error E0407
proc b() =
  take nil # error E0407
proc c(): N =
  result = nil # error E0407
proc d(m: nil N) =
  let h = H(n: m) # error E0407
proc e(m: nil N; c: bool) =
  let n: N = if c: N(v: 1) else: m # error E0407

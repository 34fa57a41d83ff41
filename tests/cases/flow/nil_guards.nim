type N = ref object
  v: int
  next: nil N
proc use(x: int) = discard
proc take(n: N) = discard
proc a(n: nil N) =
  use n.v # error E0407
proc b(n: nil N) =
  if n != nil: use n.v
proc c(n: nil N) =
  if n == nil: return
  take n
proc d(n, m: nil N) =
  if n == nil or m == nil: return
  use n.v + m.v
proc e(n, m: nil N) =
  if n != nil or m != nil:
    use n.v # error E0407
proc f(n: nil N) =
  take n # error E0407
proc g(n: nil N) =
  if n == nil:
    use n.v # error E0407
proc h(n: nil N) =
  var it = n
  while it != nil:
    use it.v
    it = it.next
  use it.v # error E0407
proc i(n: nil N) =
  var it = n
  if it == nil: it = N(v: 1, next: nil)
  use it.v
proc j(n: nil N) =
  var it = n
  if it != nil:
    it = it.next
    use it.v # error E0407

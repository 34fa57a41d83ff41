type N = ref object
  v: int
  next: nil N
proc use(x: int) = discard
proc ok(x: int): bool = x > 0
proc cut(n: N) = n.next = nil
proc relay(n: N) = cut n
proc a(n: N) =
  if n.next != nil:
    relay n
    use n.next.v # error E0407
proc b(n, other: N) =
  if n.next != nil:
    other.next = nil
    use n.next.v # error E0407
proc c(n, other: N) =
  var it = n
  if it.next != nil:
    it = other
    use it.next.v # error E0407
proc d(n: N) =
  if n.next != nil:
    for i in 0..3:
      use n.next.v # error E0407
      cut n
proc e(n: nil N) =
  var it = n
  if it != nil and ok(1):
    while ok(2):
      use it.v # error E0407
      it = nil
proc f(n, other: N) =
  if n.next != nil:
    use other.next.v # error E0407

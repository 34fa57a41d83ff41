# differs: nimsem loses a nil guard beside a call

type N = ref object
  v: int
  next: nil N
proc ok(x: int): bool = x > 0
proc bump(x: var int) = x = x + 1
proc a(n: nil N): int =
  result = 0
  if n != nil and ok(n.v): result = n.v
proc b(n: nil N): int =
  if n == nil or not ok(n.v): return 0
  result = n.v
proc c(n: nil N): int =
  result = 0
  if ok(1) and n != nil and ok(n.v) and n.v > 2: result = n.v
proc d(n: nil N): int =
  result = 0
  if n != nil:
    bump n.v
    result = n.v
proc e(n: nil N): int =
  result = 0
  var it = n
  while it != nil and ok(it.v):
    result = it.v
    it = it.next

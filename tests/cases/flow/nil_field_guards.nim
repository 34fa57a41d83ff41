# differs: nimsem has no nil guards on fields

import std/syncio
type N = ref object
  v: int
  next: nil N
proc a(n: N) =
  if n.next != nil:
    echo "next: ", n.next.v
    if n.next.next != nil: echo n.next.next.v
proc b(n: N): int =
  if n.next == nil: return 0
  result = b(n.next) + n.next.v
proc c(n: N): int =
  if n.next == nil: n.next = N(v: 1, next: nil)
  result = n.next.v
proc d(n: N): int =
  var it = n
  while it.next != nil: it = it.next
  result = it.v
proc e(n: nil N): bool =
  result = n != nil and n.next != nil and n.next.v > 0

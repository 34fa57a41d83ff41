type P = object
  x: int
proc inner[T](a: T): T {.untyped.} = a + a # error E0601 # error E0601
proc outer[T](a: T): T {.untyped.} = inner(a)
discard outer(P(x: 1))
discard outer("s")
discard outer(2)

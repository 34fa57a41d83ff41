import std/syncio
type
  A = enum one, two
  B = enum two, three
proc twice(x: int): int = x * 2
proc twice(x: string): string = x & x
proc apply(f: proc (x: int): int; v: int): int = f(v)
proc applyC(f: proc (x: int): int {.closure.}; v: int): int = f(v)
proc inc1(x: int): int = x + 1
proc id[T](x: T): T = x
proc useB(b: B): int = ord(b)
proc map1[T, U](x: T; f: proc (x: T): U): U = f(x)
type H = object
  cb: proc (x: int): int
let h = H(cb: inc1)
let fs = [inc1, inc1]
echo apply(twice, 2), applyC(inc1, 2), apply(id[int], 3), useB(two), map1(1, inc1), h.cb(1), fs[0](1)

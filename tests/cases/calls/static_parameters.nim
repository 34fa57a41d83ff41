import std/syncio
const Four = 4
type Vec[N: static[int]; T] = object
  d: array[N, T]
proc dim[N: static[int]; T](v: Vec[N, T]): int = N
proc count[N: static[int]; T](a: array[N, T]): int = N
proc same[N: static[int]](a, b: array[N, int]): int = N
proc k[N: static[int]](): int = N
var v = default(Vec[3, int])
echo dim(v), count([1, 2]), same([1], [2]), k[Four](), k[7]()

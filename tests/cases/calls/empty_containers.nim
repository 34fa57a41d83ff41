import std/syncio
proc a(x: seq[string]): int = x.len
proc b(x: set[char]): bool = 'a' in x
proc c[T](x: T; y: seq[T]): int = y.len
proc d[T](x: T; y: openArray[T]): int = y.len
proc e[T](x: T; y: sink T): int = 1
var s: seq[seq[int]] = @[]
s.add @[]
echo a(@[]), b({}), c(1, @[]), d(1, []), d("", @[]), e(@[1], @[]), s.len

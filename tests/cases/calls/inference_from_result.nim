import std/[syncio, tables, sets, hashes, algorithm, strutils]
type Res[T, E] = object
  ok: bool
proc good[T, E](x: T): Res[T, E] = Res[T, E](ok: true)
proc fresh[T](): seq[T] = @[]
proc first[T](t: (T, T)): T = t[0]
proc size(t: typedesc[int]): int = 8
proc size[T](t: typedesc[seq[T]]): int = 16
proc either(x: int | string): int = 1
proc rng(x: range[0..5]): int = x
proc ua(p: ptr UncheckedArray[char]): char = p[0]
proc cs(s: cstring): int = 1
proc pt(p: pointer): int = 2
let r: Res[int, string] = good(5)
var s: seq[float] = fresh()
s = fresh[float]()
var t = initTable[string, seq[int]]()
t["a"] = @[]
t.mgetOrPut("b", @[]).add 3
var xs = @[3, 1, 2]
sort(xs, proc (a, b: int): int = cmp(a, b))
var n = 1
echo r.ok, s.len, first((a: 1, b: 2)), size(int), size(seq[char]), rng(3), cs("x"), pt(addr n), "a,b".split(',').len
echo max(1, 2), min(1.0, 2), abs(-3'i16), 3 in xs, 'a' in {'a'}, 2 in 1..3, xs[^1], "abc"[1..2], int(high(int8)), succ(n)

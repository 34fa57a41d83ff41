import std/syncio
type
  E = enum a, b
  H = enum x = 1, y = 5
  O = object
  D = distinct int
  Pair[T] = object
    l, r: T
proc k[T: enum](v: T): string = "enum"
proc k[T: object](v: T): string = "object"
proc k[T: tuple](v: T): string = "tuple"
proc k[T: SomeFloat](v: T): string = "float"
proc k[T: distinct](v: T): string = "distinct"
proc k[T: ref](v: T): string = "ref"
proc o[T: Ordinal](v: T): int = 1
proc o[T: not Ordinal](v: T): int = 2
proc p[T: Pair](v: T): int = 3
proc q[T: SomeInteger and not int8](v: T): int = o(v)
proc r[T: int8 | int16](v: T): int = o(v)
proc s[T; U: seq[T]](v: T; u: U): int = 1
echo k(a), k(O()), k((1, 2)), k(1.0), k(D(1)), k(x), o(b), o("s"), o('c'), p(Pair[int]()), q(1), r(1'i8), s(1, @[1])
echo 1 is SomeNumber, 1'i8 is int, seq[int] is seq, D is int

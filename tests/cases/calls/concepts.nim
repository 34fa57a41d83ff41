import std/syncio
type
  Sized = concept
    proc size(x: Self): int
  Named = concept
    proc name(x: Self): string
  Both = concept of Sized, Named
  Id = distinct int
  Box[T] = object
    v: T
proc size(x: Id): int = 1
proc name(x: Id): string = "id"
proc size[T](x: Box[T]): int = 2
proc name[T](x: Box[T]): string = "box"
proc show[T: Both](x: T): string = name(x) & $x.size
proc two[T: Sized and Named](x: T): int = size(x)
proc via[T: Both](x: T): int = two(x)
echo show(Id(1)), show(Box[int](v: 1)), two(Id(2)), via(Box[char](v: 'a'))
echo Id is Sized, int is Both

# differs: nimsem folds the sizes of Aligned, Walker and Handler too small
import std/syncio
type
  Color = enum red, green, blue
  Small = distinct int8
  Packed {.packed.} = object
    a: char
    b: int64
    c: int16
  Aligned = object
    a: char
    b {.align: 16.}: char
  Either {.union.} = object
    a: int32
    b: array[5, char]
  Base {.inheritable.} = object
    a: char
  Child = object of Base
    b: int16
  Shape = object
    tag: char
    case color: Color
    of red: r: int64
    of green:
      g: int16
      h: char
    of blue: discard
  Walker = iterator (): int {.closure.}
  Handler = proc (x: int) {.closure.}
  Pair = tuple[a: char, b: float32, c: char]

template show(T: untyped) {.untyped.} =
  const folded = sizeof(T)
  echo folded, " ", sizeof(T)

show Packed
show Aligned
show Either
show Child
show Shape
show Walker
show Handler
show Pair
show set[Color]
show set[char]
show set[Small]
show set[int8]
show set[range[0..20]]
show array[3, Pair]

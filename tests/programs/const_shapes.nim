# Computed constants that nimsem can compute too, so the bytes are compared.
import std/[syncio, strutils]

type
  Point = object
    x, y: int32
    name: string
  Bag = object
    items: seq[string]
    weight: float32

proc square(n: int): int = n * n
proc tiny(): uint8 = 200'u8
proc half(x: float): float = x / 2.0
proc letter(): char = 'q'
proc pair(): (int, string) = (4, "four")
proc named(): tuple[low: int, high: float] = (low: 1, high: 2.5)
proc corner(): Point = Point(x: 3, y: -4, name: "a name that is not inline")
proc nothing(): seq[int] = @[]
proc bag(): Bag = Bag(items: @["a", "bc"], weight: 1.5'f32)
proc digits(): array[3, int16] = [1'i16, 2'i16, 3'i16]
proc grid(): seq[array[2, int]] = @[[0, 1], [2, 3]]

const
  Area = square(7) + 1
  Tiny = tiny()
  Half = half(5.0)
  Letter = letter()
  Pair = pair()
  Named = named()
  Corner = corner()
  Nothing = nothing()
  Packed = bag()
  Digits = digits()
  Grid = grid()
  Loud = toUpperAscii("shout")
  Sum = block:
    var total = 0
    for i in 1 .. 4:
      total += i
    total

type Row = array[square(2), int]

when square(3) == 9:
  echo "nine"

proc local(): int =
  const Inner = square(5)
  let total = Inner
  total

echo Area, " ", Tiny, " ", Half, " ", Letter, " ", Pair[1], " ", Named.high, " ", Corner.name
echo Nothing.len, " ", Packed.items[1], " ", Digits[2], " ", Grid[1][1], " ", Loud, " ", Sum
echo sizeof(Row) div sizeof(int), " ", local()

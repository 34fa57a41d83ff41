# run: --native:twiddle
import std/syncio, twiddle

echo "main starts"
echo tripled(14), " ", calls
calls = 10
var point = Point(x: 1, y: 2)
shift(point, "a label that is not short")
echo point.x, " ", mirrored(point).x, " ", calls, " ", named(3)

#### twiddle.nim
import std/syncio

type Point* = object
  x*, y*: int

var calls* = 0

proc tripled*(n: int): int =
  inc calls
  var sum = n
  {.emit: [sum, " *= 3;"].}
  sum

proc shift*(point: var Point; label: string) =
  echo label
  inc calls
  point.x += label.len

proc mirrored*(point: Point): Point = Point(x: point.y, y: point.x)

proc named*(n: int): string = "number " & $n

echo "twiddle starts"

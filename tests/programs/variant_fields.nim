# differs: nimsem crashes on a loop over the fields of a variant object
import std/syncio

type
  Kind = enum circle, square, point, line
  Shape = object
    id: int
    case kind: Kind
    of circle:
      radius: int
    of square, line:
      side: int
      case filled: bool
      of true: shade: int
      of false: discard
    else: discard
    last: char

proc show(shape: Shape) =
  for name, value in fieldPairs(shape):
    stdout.write name & " "
  echo "."

show Shape(id: 1, kind: circle, radius: 2, last: 'a')
show Shape(id: 2, kind: square, side: 3, filled: true, shade: 9, last: 'b')
show Shape(id: 3, kind: point, last: 'c')

var shape = Shape(id: 4, kind: line, side: 5, filled: false, last: 'd')
for value in fields(shape):
  when value is int:
    value = value * 10
  elif value is bool:
    break
echo shape.id, " ", shape.side

## Indirect control flow: methods, closures, a `case` interpreter and raised errors.
import std/syncio

type
  Shape = ref object of RootObj
  Square = ref object of Shape
    side: int
  Strip = ref object of Shape
    length: int
  Opcode = enum Push, Add, Double, Halve, Swap, Drop

method area(shape: Shape): int {.base.} = 0
method area(shape: Square): int = shape.side * shape.side
method area(shape: Strip): int = shape.length

proc totalArea(rounds: int): int =
  var shapes: seq[Shape] = @[]
  for i in 0 ..< 100:
    if i mod 3 == 0: shapes.add Square(side: i)
    else: shapes.add Strip(length: i)
  result = 0
  for _ in 0 ..< rounds:
    for shape in shapes: result += area(shape)

proc accumulator(): proc (step: int): int {.closure.} =
  var total = 0
  result = proc (step: int): int {.closure.} =
    total = (total + step) and 0xFFFFF
    total

proc interpret(code: openArray[Opcode]; rounds: int): int =
  var top = 0
  var below = 1
  for round in 0 ..< rounds:
    for opcode in code:
      case opcode
      of Push:
        below = top
        top = round
      of Add: top = (top + below) and 0xFFFFFF
      of Double: top = top * 2
      of Halve: top = top div 2
      of Swap: swap(top, below)
      of Drop: top = below
  top

proc checked(n: int): int {.raises.} =
  if n mod 8 == 0: raise ValueError
  n

proc main() =
  echo totalArea(80_000)
  let add = accumulator()
  var last = 0
  for i in 0 ..< 8_000_000: last = add(i)
  echo last
  echo interpret([Push, Add, Double, Swap, Add, Halve, Swap, Drop], 2_000_000)
  var failures = 0
  for i in 0 ..< 8_000_000:
    try: last += checked(i)
    except: inc failures
  echo failures, " ", last

main()

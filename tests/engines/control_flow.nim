import console

type
  Shape = ref object of RootObj
  Square = ref object of Shape
    side: int
  Colour = enum red, green, blue, black, white

method area(shape: Shape): int {.base.} = 0
method area(shape: Square): int = shape.side * shape.side

proc risky(n: int): int {.raises.} =
  if n > 1: raise ValueError
  n

proc guarded(n: int): int =
  try:
    result = risky(n)
    if n == 0: return 10
  except ErrorCode as code:
    result = -ord(code)
  finally:
    say "finally ", n

iterator evens(limit: int): (int, int) {.sideEffect.} =
  try:
    for n in 0 .. limit:
      if n mod 2 == 0: yield (n, n * n)
  finally:
    say "evens ends"

proc counter(step: int): proc (): int {.closure.} =
  var count = 0
  result = proc (): int {.closure.} =
    count += step
    count

proc weight(colour: Colour): int =
  case colour
  of red: 1
  of green, blue: 2
  of black: 3
  of white: 4

template withHelper(body: untyped) {.untyped.} =
  type Box = object
    content: int
  proc helper(): int = Box(content: 7).content
  proc viaHelper(): int {.inject.} = helper()
  body

for n in 0 .. 2: say guarded(n)
for n, square in evens(9):
  if n == 2: continue
  if n == 6: break
  say n, " ", square
let next = counter(5)
discard next()
say next()
let shape: Shape = Square(side: 3)
say area(shape), " ", area(Shape()), " ", shape of Square, " ", Shape() of Square
say weight(blue), weight(white), " ", card({red, black} + {white}), " ", 'q' in {'a' .. 'p'}
say int(127'i8 + 1'i8), " ", int(200'u8 + 100'u8), " ", -7 div 2, " ", -7 mod 4, " ", int(2.9)
withHelper: say viaHelper()

import std/syncio

type Shape = object
  case
  of Circle:
    radius: float
  of Rectangle:
    width, height: float

func area(shape: Shape): float =
  case shape
  of Circle(radius): result = 3.14159 * radius * radius
  of Rectangle(width, height): result = width * height

type Measured = concept
  func area(part: Self): float

func total[T: Measured](parts: seq[T]): float =
  result = 0.0
  for part in parts:
    result += part.area

let garden = @[Circle(radius: 1.0), Rectangle(width: 2.0, height: 3.0)]
echo total(garden)

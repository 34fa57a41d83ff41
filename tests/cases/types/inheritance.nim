type
  Shape = ref object of RootObj
    id: int
  Square = ref object of Shape
    side: int

method area(shape: Shape): int {.base.} = 0
method area(square: Square): int = square.side * square.side + procCall area(Shape(square))

proc sideOf(shape: Shape): int =
  if shape of Square: Square(shape).side else: shape.id

let shape: Shape = Square(id: 1, side: 2)
let total = shape.area + sideOf(shape)

## Shapes with methods, spread over three modules.
import std/[syncio, algorithm]
from std/strutils import formatFloat, ffDecimal
import deps/figures as fig

type Group = ref object of Shape
  parts: seq[Shape]

method area(g: Group): float =
  result = 0
  for part in g.parts: result += part.area

method name(g: Group): string =
  result = "group of"
  for part in g.parts: result &= " " & part.name

method move(g: Group; by: Vec2[float]) =
  g.origin = g.origin + by
  for part in g.parts: part.move by

proc byArea(a, b: Shape): int = cmp(a.area, b.area)

var scene: seq[Shape] = @[]
let dot = fig.Circle(radius: 0.5.m)
scene.add Rect(w: 2.0.m, h: 1.0.m + 2.0.m)
scene.add Square(w: 1.5.m, h: 1.5.m, origin: vec(1.0, 1.0))
scene.add Group(parts: @[Shape(dot), Circle(radius: m(2.0))])
scene.sort byArea
for s in scene:
  s.move vec(0.5, -1.0)
  echo s.name, " ", s.area.formatFloat(ffDecimal, 2), " at ", s.origin.x, ",", s.origin.y
echo dot.origin.y, " ", dot.radius < 1.0.m

#### deps/vectors.nim
import std/math

type
  Vec2*[T] = object
    x*, y*: T
  Meters* = distinct float

func vec*[T](x, y: T): Vec2[T] = Vec2[T](x: x, y: y)
func `+`*[T: Arithmetic](a, b: Vec2[T]): Vec2[T] = vec(a.x + b.x, a.y + b.y)
func `+`*(a, b: Meters): Meters {.borrow.}
func `<`*(a, b: Meters): bool {.borrow.}
template m*(x: float): Meters = Meters(x)

#### deps/figures.nim
import std/math
import vectors
export vectors

type
  Shape* = ref object of RootObj
    origin*: Vec2[float]
  Circle* = ref object of Shape
    radius*: Meters
  Rect* = ref object of Shape
    w*, h*: Meters
  Square* {.final.} = ref object of Rect

method move*(s: Shape; by: Vec2[float]) {.base.} = s.origin = s.origin + by
method area*(s: Shape): float {.base.} = 0.0
method area*(s: Circle): float = PI * s.radius.float * s.radius.float
method area*(s: Rect): float = float(s.w) * float(s.h)
method name*(s: Shape): string {.base.} = "shape"
method name*(s: Circle): string = "circle"
method name*(s: Rect): string = "rectangle"
method name*(s: Square): string = "square " & procCall name(Rect(s))

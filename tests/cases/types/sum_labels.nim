type
  Shape = object
    case
    of Dot: discard
    of Line: length: int
  Stroke = object
    case
    of Gap, Line, Curve: width: int

proc f(s: Stroke): int =
  result = 0
  case s
  of Line(width): result = width
  of {Gap, Curve}: discard

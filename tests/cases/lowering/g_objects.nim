# Objects
# A constructor lists every field, with defaults for those left out. A field access gives the depth of inheritance at
# which the field was found.

type Point = object
  x, y: int

let origin = Point(x: 1)
let across = origin.x

type
  Shape = ref object of RootObj
    name: string
  Circle = ref object of Shape
  Meters = distinct float

converter toMeters(x: float): Meters = Meters(x)
proc scale(shape: Shape; by: int; quiet = false): int = by
proc scale[T](shape: T; by: int): int = by
proc scale(shape: string; by: int): int = by
proc label(shape: Shape; width: int; quiet = false): string = shape.name
proc walk(length: Meters): bool = true

let wheel = Circle(name: "wheel")
let small = 3'i8
discard scale(wheel, 2) # explain 9 # explain 14 --json
discard wheel.label(small) # explain 15
discard walk(2.5) # explain 9
discard wheel.name # explain 16
let wide: int = small # explain 5
discard scale(wheel, "twice") # explain 9

proc store(value: int) = discard
proc store(value: bool) = discard
proc store(value: char) = discard
proc store(value: string) = discard
proc store(value, copies: int) = discard
store(small) # explain 1 # explain 1 --all

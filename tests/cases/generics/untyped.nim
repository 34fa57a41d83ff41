type Meter = object
  reading: int

func readingOf[T](device: T): int {.untyped.} =
  when T is Meter: device.reading else: 0

let readings = readingOf(Meter(reading: 3)) + readingOf('x')

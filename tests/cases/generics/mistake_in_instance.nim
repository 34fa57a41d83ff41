func readingOf[T](device: T): int {.untyped.} =
  device.reading # error E0300

func total[T](device: T): int {.untyped.} = readingOf(device) + 1

let sum = total('x')

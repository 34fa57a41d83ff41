# Nothing here may draw a warning, though each line is close to one that does.

const
  verbose = false
  shards = 0
  kilo = 1024

var ticks = 0
proc tick(): int =
  inc ticks
  ticks

template scaled(value, factor: int): int = value * factor
template same(a, b: int): bool = a == b
template nothing(): int = 0
func isNegative[T](value: T): bool {.untyped.} = value < 0

proc expressions(count: int; real: float; size: uint8) =
  discard real != real
  discard real + 0.0
  discard real / 0.0
  discard tick() == tick()
  discard scaled(count, 1)
  discard same(count, count)
  discard count + nothing()
  discard size >= low(uint8)
  discard isNegative(size)
  discard 1 * kilo + (1 shl 0)
  discard count mod 4 == -3
  if shards != 0: discard count div shards
  for member in fields((size, count)): discard member < 0

proc branches(count: int): int =
  if verbose: inc ticks
  if defined(one): inc ticks
  elif defined(other): inc ticks
  if tick() > 1: inc ticks
  elif tick() > 1: dec ticks
  while defined(forever): inc ticks
  for shard in 0 ..< shards: inc ticks
  when sizeof(int) == 8:
    return 8
  count

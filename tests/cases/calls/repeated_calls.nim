# Calls that look alike but must not share a winner.
type
  Base = object of RootObj
  Child = object of Base
  Meters = distinct int

proc width(x: int8): int = 8
proc width(x: float): int = 64
proc name(x: cstring): int = 1
proc name[T](x: T; y = 0): int = 2
proc kind(x: Base): int = 1
proc kind(x: Meters): int = 2
iterator kind(x: Base): int = yield 3
proc small(x: uint8): int = 1
proc small(x: float32): int = 2

proc run(child: Child; text: string) =
  # The value of a literal decides whether it fits.
  discard width(1000) + width(2000.0) + width(1000)
  discard small(300) + small(1.5) + small(300)
  discard name("literal") + name(text) + name("literal")
  # A loop prefers the iterator.
  discard kind(child)
  for each in kind(child): discard each
  discard kind(child)
  block:
    proc kind(x: Child): int = 4
    discard kind(child)
  discard kind(child)

proc rank(x: Base): int = 1
proc rank(x: Meters): int = 2
template later(child: Child): int = rank(child)
let before = later(Child())
var child = Child()
discard later(child) + rank(child)
block:
  proc rank(x: Child): int = 5
  discard later(child) + rank(child)
discard later(child)

# The type of `scale` is known only once its routine has been reached.
proc unit(): float = 1.0
proc grow(x: int; scale: float32): int = 1
proc early(): int = grow(1, 2.0)
proc grow(x: int; scale = unit()): int = 2
proc late(): int = grow(1, 2.0)

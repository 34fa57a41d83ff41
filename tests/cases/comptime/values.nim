# differs: nimsem cannot build a program with the prelude
type
  Colour = enum red, green, blue
  Metres = distinct int
  Point = object
    x: int8
    shade: Colour

const Base = 10

func helper(n: int): int = n + Base
func twice(n: int): int = 2 * helper(n)
func favourite(): Colour = blue
func warm(): set[Colour] = {red, green}
func height(): Metres = Metres(8)
func corner(): Point = Point(x: -3'i8, shade: green)
func pair(): (float, char) = (2.5, 'c')
func row(): array[2, bool] = [true, false]

const
  Number = twice(1) + 1
  Favourite = favourite()
  Warm = warm()
  Height = height()
  Corner = corner()
  Pair = pair()
  Row = row()

type
  Buffer = array[helper(2), char]
  Code = enum
    first = twice(0), second

when twice(1) == 22:
  const Chosen = 1
else:
  const Chosen = 2

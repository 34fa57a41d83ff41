# differs: nimsem fails on helpers, generics, hooks, methods, enums, sets, distinct types and variants
import std/[syncio, tables]
import helper

type
  Colour = enum red, green, blue
  Metres = distinct int
  Kind = enum leaf, branch
  Tree = object
    case kind: Kind
    of leaf: value: int
    of branch: children: seq[Tree]
  Animal = ref object of RootObj
  Dog = ref object of Animal
  Counted = object
    counter: ptr int
  Box[T] = object
    content: T

proc `=destroy`(c: Counted) =
  if c.counter != nil: c.counter[] += 1

method sound(a: Animal): string {.base.} = "..."
method sound(a: Dog): string = "woof"

proc isOdd(n: int): bool
proc isEven(n: int): bool = n == 0 or isOdd(n - 1)
proc isOdd(n: int): bool = n != 0 and isEven(n - 1)

iterator upTo(n: int): int =
  for i in 1 .. n: yield i

template doubled(x: int): int = x * 2
proc boxed[T](x: T): Box[T] = Box[T](content: x)

const Base = 10

proc total(): int =
  result = Base
  for i in upTo(3): result += doubled(boxed(i).content)

proc destroyed(): int =
  var count = 0
  block:
    let c = Counted(counter: addr count)
  count

proc speak(): string =
  let animal: Animal = Dog()
  animal.sound()

proc favourite(): Colour = blue
proc warm(): set[Colour] = {red, green}
proc height(): Metres = Metres(8)
proc tree(): Tree = Tree(kind: branch, children: @[Tree(kind: leaf, value: 1), Tree(kind: leaf, value: 2)])

proc risky(n: int): int {.raises.} =
  if n < 0: raise ValueError
  n

proc rescued(): int =
  try: risky(-1)
  except: 99

proc counter(): int =
  var n = 0
  proc bump() {.closure.} = n += 2
  bump()
  bump()
  n

proc colours(): Table[string, Colour] =
  result = initTable[string, Colour]()
  result["sky"] = blue

proc leaves(): seq[Tree] = @[Tree(kind: leaf, value: Grid[1][0])]

const
  Total = total()
  Even = isEven(10)
  Destroyed = destroyed()
  Speech = speak()
  Favourite = favourite()
  Name = $favourite()
  Warm = warm()
  Height = height()
  Forest = tree()
  Rescued = rescued()
  Safe = risky(3)
  Captured = counter()
  Colours = colours()
  Explicit = boxed[string]("boxed")
  Ticket = nextTicket()
  Rows = Grid
  Leaves = leaves()

type Code = enum
  first = total(), second

proc inGeneric[T](x: T): int =
  const Fixed = total()
  Fixed

proc inBody(): int =
  const Step = 3
  const Late = doubled(total()) + rescued() * Step
  const Copse = tree()
  Late + Copse.children.len

echo Total, " ", Even, " ", Destroyed, " ", Speech, " ", Favourite, " ", Name, " ", green in Warm, " ", int(Height)
echo Forest.children[1].value, " ", Rescued, " ", Safe, " ", Captured, " ", Colours.getOrDefault("sky")
echo Explicit.content, " ", Ticket, " ", ord(second), " ", inGeneric('x'), " ", inBody()
echo Rows[1][1], " ", Leaves[0].value
#### helper.nim
proc grid(): seq[seq[int]] = @[@[1], @[2, 3]]
const Grid* = grid()

var tickets = 100

proc nextTicket*(): int =
  tickets += 1
  tickets

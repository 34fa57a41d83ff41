## Conway's game on a torus whose size is a static parameter.
import std/syncio

type
  Grid[W, H: static[int]] = object
    cells: array[W * H, bool]
  Point = tuple[x, y: int]

const
  Glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
  Marks: array[bool, char] = ['.', '#']

func wrap(n, size: int): int {.inline.} = (n + size) mod size

func `[]`[W, H: static[int]](g: Grid[W, H]; x, y: int): bool =
  g.cells[wrap(y, H) * W + wrap(x, W)]

func `[]=`[W, H: static[int]](g: var Grid[W, H]; x, y: int; alive: bool) =
  g.cells[wrap(y, H) * W + wrap(x, W)] = alive

iterator around(p: Point): Point =
  for dy in -1..1:
    for dx in -1..1:
      if dx != 0 or dy != 0:
        yield (x: p.x + dx, y: p.y + dy)

iterator points[W, H: static[int]](g: Grid[W, H]): Point =
  for y in 0 ..< H:
    for x in 0 ..< W:
      yield (x, y)

func step[W, H: static[int]](g: Grid[W, H]): Grid[W, H] =
  result = g
  for p in g.points:
    var n = 0
    for (x, y) in around(p):
      n += ord(g[x, y])
    result[p.x, p.y] = n == 3 or (n == 2 and g[p.x, p.y])

proc show[W, H: static[int]](g: Grid[W, H]) =
  for y in 0 ..< H:
    var line = newStringOfCap(W)
    for x in 0 ..< W: line.add Marks[g[x, y]]
    echo line

template times(n: int; body: untyped) =
  for _ in 1..n:
    body

proc main =
  var world = default(Grid[6, 5])
  for (x, y) in Glider:
    world[x, y] = true
  var generation = 0
  3.times:
    echo "generation ", generation
    show world
    2.times:
      world = world.step
      inc generation

main()

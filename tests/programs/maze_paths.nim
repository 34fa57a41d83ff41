## Breadth-first search and Dijkstra's algorithm on a map with costs.
import std/[syncio, deques, heapqueue, strutils]

type
  Dir = enum North, East, South, West
  Pos = tuple[r, c: int]
  Visit = object
    cost: int
    at: Pos
  Map = seq[string]

const
  Delta: array[Dir, Pos] = [North: (-1, 0), East: (0, 1), South: (1, 0), West: (0, -1)]
  Plan = """
S.9.#...
.#9.#.#.
.#....#.
.####.#.
......9E"""
  Far = high(int) div 2

func `<`(a, b: Visit): bool = a.cost < b.cost
func `+`(p: Pos; d: Dir): Pos = (p.r + Delta[d].r, p.c + Delta[d].c)
func `[]`(m: Map; p: Pos): char = m[p.r][p.c]

func locate(m: Map; mark: char): Pos =
  result = (r: -1, c: -1)
  for r, row in m.pairs:
    let c = row.find(mark)
    if c >= 0: return (r, c)

iterator exits(m: Map; p: Pos): (Pos, int) =
  for d in Dir.low..Dir.high:
    let q = p + d
    if q.r in 0 ..< m.len and q.c in 0 ..< m[0].len and m[q] != '#':
      yield (q, if m[q] in Digits: ord(m[q]) - ord('0') else: 1)

proc table(m: Map): seq[seq[int]] =
  result = @[]
  for row in m: result.add newSeqOf(row.len, Far)

proc fewestSteps(m: Map; start, goal: Pos): int =
  var dist = table m
  var queue = initDeque[Pos]()
  queue.addLast start
  dist[start.r][start.c] = 0
  while queue.len > 0:
    let p = queue.popFirst
    for q, _ in m.exits(p):
      if dist[q.r][q.c] < Far: continue
      dist[q.r][q.c] = dist[p.r][p.c] + 1
      queue.addLast q
  dist[goal.r][goal.c]

proc cheapest(m: Map; start, goal: Pos): int =
  var dist = table m
  var heap = initHeapQueue[Visit]()
  heap.push Visit(at: start)
  while heap.len > 0:
    let v = heap.pop
    if v.cost >= dist[v.at.r][v.at.c]: continue
    dist[v.at.r][v.at.c] = v.cost
    for q, toll in m.exits(v.at):
      heap.push Visit(cost: v.cost + toll, at: q)
  dist[goal.r][goal.c]

let map: Map = Plan.splitLines
echo fewestSteps(map, map.locate('S'), map.locate('E'))
echo cheapest(start = map.locate('S'), goal = map.locate('E'), m = map)

## A least-recently-used cache, and memoisation through closures.
import std/[syncio, tables, hashes, options]

type
  Entry[K, V] = object
    key: K
    value: V
    used: int
  Cache[K, V] = object
    capacity: int = 2
    clock, hits, misses: int
    entries: seq[Entry[K, V]]
  Cell = object
    row, col: int

func hash(c: Cell): Hash = !$(hash(c.row) !& hash(c.col))
func `==`(a, b: Cell): bool = a.row == b.row and a.col == b.col

proc initCache[K, V](capacity: int): Cache[K, V] =
  Cache[K, V](capacity: capacity, entries: @[])

proc get[K: Equatable, V: HasDefault](c: var Cache[K, V]; key: K): Option[V] =
  inc c.clock
  for e in c.entries.mitems:
    if e.key == key:
      e.used = c.clock
      inc c.hits
      return some(e.value)
  inc c.misses
  none[V]()

proc `[]=`[K, V](c: var Cache[K, V]; key: sink K; value: sink V) =
  if c.entries.len >= c.capacity:
    var oldest = 0
    for i, e in c.entries.pairs:
      if e.used < c.entries[oldest].used: oldest = i
    c.entries.del oldest
  c.entries.add Entry[K, V](key: key, value: value, used: c.clock)

proc fetch[K: Equatable, V: HasDefault](c: var Cache[K, V]; key: K; load: proc (key: K): V): V =
  let found = c.get(key)
  if found.isSome:
    result = found.unsafeGet
  else:
    result = load(key)
    c[key] = result

proc routes(to: Cell; known: var Table[Cell, int]): int =
  if to.row == 0 or to.col == 0: return 1
  if known.hasKey(to): return known.getOrDefault(to)
  result = routes(Cell(row: to.row - 1, col: to.col), known)
  result += routes(Cell(row: to.row, col: to.col - 1), known)
  known[to] = result

proc size(key: string): int = key.len

proc main() =
  var pages = initCache[string, int](2)
  for name in ["home", "about", "home", "contact", "about", "contact"]:
    echo name, " ", pages.fetch(name, size)
  var squares = Cache[int, float]()
  for n in [2, 3, 2]:
    echo squares.fetch(n, proc (key: int): float = key.float * 0.5)
  echo pages.hits, "/", pages.misses, " ", squares.hits, "/", squares.misses
  var known = initTable[Cell, int]()
  echo routes(Cell(row: 8, col: 8), known), " from ", known.len

main()

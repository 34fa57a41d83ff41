# run: --trace
# run: --trace-full --trace-depth:1
# run: --trace-profile
type
  Kind = enum leaf, fork
  Item = object
    tags: set[Kind]
    case kind: Kind
    of leaf: weight: float
    of fork: sizes: array[10, int]

proc fib(n: int): int =
  if n < 2: n else: fib(n - 1) + fib(n - 2)

proc describe(item: Item; mark: char): tuple[kind: Kind, isMarked: bool] = (item.kind, mark == '!')

proc refuse() {.raises.} = raise KeyError

discard fib(3)
discard describe(Item(tags: {leaf, fork}, kind: leaf, weight: 1.5), '!')
discard describe(Item(kind: fork, sizes: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]), '\n')
try: refuse()
except: discard

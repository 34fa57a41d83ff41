## Builds and drops many small trees of refs, next to one that stays.
import std/syncio

type
  Node = ref object
    left, right: nil Node
    weight: int

proc grow(depth: int): Node =
  if depth == 0: Node(weight: 1)
  else: Node(left: grow(depth - 1), right: grow(depth - 1), weight: depth)

proc weigh(node: nil Node): int =
  if node == nil: 0
  else: node.weight + weigh(node.left) + weigh(node.right)

proc main() =
  let lasting = grow(16)
  for depth in countup(4, 16, 4):
    var total = 0
    for _ in 1 .. 1 shl (20 - depth):
      total += weigh(grow(depth))
    echo "depth ", depth, ": ", total
  echo weigh(lasting)

main()

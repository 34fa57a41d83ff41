template declare() {.untyped.} =
  type Node = ref object
    value: int
  proc read(n: Node): int = n.value
  discard read(Node(value: 1))

declare()

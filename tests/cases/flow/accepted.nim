type Node = ref object
  value: int

proc valueOf(node: nil Node): int =
  if node == nil: return 0
  node.value

proc pick(flag: bool): int =
  let chosen: int
  if flag: chosen = 1
  else: chosen = 2
  chosen

proc fill(target: out int) = target = 1

func halve(number: int): int {.requires: number >= 0.} = number div 2

proc safe(number: int): int =
  if number >= 0: halve(number) else: 0

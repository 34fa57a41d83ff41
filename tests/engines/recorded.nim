# run: --emit-run:run.nif
type Node = ref object
  label: char
  next: nil Node

proc ring(): Node =
  let first = Node(label: 'a')
  let second = Node(label: '(', next: first)
  first.next = second
  first

proc walk(start: Node): int =
  result = 0
  var here: nil Node = start
  for step in 1 .. 2:
    if here != nil: here = here.next
    result = result + step

let steps = walk(ring())

import stacks

var stack = Stack[char]()
stack.push 'a'
#### stacks.nim
type Stack*[T] = object
  top: T
  depth: int

proc push*[T](stack: var Stack[T]; value: T) =
  stack.top = value
  inc stack.depth

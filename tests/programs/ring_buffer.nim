## Containers that manage their own memory through hooks.
import std/[syncio, assertions]

type
  Stack[T] = object
    len, cap: int
    data: nil ptr UncheckedArray[T]
  Ring[N: static[int]; T] = object
    slots: array[N, T]
    first, count: int

var released = 0

proc `=destroy`[T](s: Stack[T]) =
  let data = s.data
  if data != nil:
    for i in 0 ..< s.len: `=destroy`(data[i])
    dealloc(data)
    inc released

proc `=wasMoved`[T](s: var Stack[T]) =
  s.data = nil
  s.len = 0

proc `=copy`[T](dest: var Stack[T]; source: Stack[T]) {.error.}

proc initStack[T](cap: int): Stack[T] =
  Stack[T](cap: cap, data: cast[ptr UncheckedArray[T]](alloc0(cap * sizeof(T))))

proc push[T](s: var Stack[T]; item: sink T): bool {.discardable.} =
  let data = s.data
  result = false
  if data != nil and s.len < s.cap:
    data[s.len] = item
    inc s.len
    result = true

iterator drain[T](s: var Stack[T]): T =
  let data = s.data
  if data != nil:
    while s.len > 0:
      dec s.len
      yield move(data[s.len])

proc add[N: static[int]; T](r: var Ring[N, T]; item: T) =
  r.slots[(r.first + r.count) mod N] = item
  if r.count < N: inc r.count
  else: r.first = (r.first + 1) mod N

iterator items[N: static[int]; T](r: Ring[N, T]): lent T =
  for i in 0 ..< r.count:
    yield r.slots[(r.first + i) mod N]

proc main() =
  var recent = default(Ring[3, string])
  block:
    var undo = initStack[string](4)
    for edit in ["type", "cut", "paste", "bold", "save"]:
      if not undo.push(edit): echo "no room for ", edit
    var history = ensureMove undo
    for edit in history.drain: recent.add edit
  for edit in recent: echo edit
  assert released == 1
  echo "released ", released

main()

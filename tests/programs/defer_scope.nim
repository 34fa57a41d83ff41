# differs: in nimsem a `defer` also guards what precedes it

import std/syncio
type Lock = object
  id: int
proc `=destroy`(l: Lock) = echo "destroyed ", l.id
proc hold() =
  let l = Lock(id: 9)
  defer: echo "defer reads ", l.id
  echo "body"
proc early(skip: bool) =
  if skip: return
  defer: echo "cleanup"
  echo "work"
hold()
early(true)
early(false)

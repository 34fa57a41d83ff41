import std/syncio
type
  Base[T] = object of RootObj
    v: T
  Kid[T] = object of Base[T]
  IntKid = object of Base[int]
  RBase[T] = ref object of RootObj
    v: T
  RKid[T] = ref object of RBase[T]
  RStr = ref object of RBase[string]
proc get[T](b: Base[T]): T = b.v
proc get[T](b: RBase[T]): T = b.v
proc put[T](b: var Base[T]; v: T) = b.v = v
proc pb(p: ptr Base[int]): int = p.v
var k = Kid[int](v: 1)
put(k, 3)
var ik = IntKid(v: 2)
let r: RBase[string] = RStr(v: "s")
echo get(k), get(ik), get(RKid[float](v: 1.0)), get(r), pb(addr ik), RStr(r).v

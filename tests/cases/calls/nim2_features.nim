{.feature: "v2".}
import std/syncio
type
  Box = object
    v: int
  Flag = distinct int
proc val(b: var Box): var int = b.v
proc val(b: Box): int = b.v
converter toBool(f: Flag): bool = int(f) != 0
converter toF(b: Box): float = float(b.v)
proc half(x: float32): float32 = x / 2
proc yes(b: bool): int = ord(b)
proc gen[T](x: T): int = x.val + yes(Flag(1))
var m = Box(v: 1)
let c = Box(v: 2)
const Pi = 3.14159
m.val = 4
let fl: float = c
echo val(m), c.val, half(Pi), yes(Flag(0)), gen(c), fl, compiles(val(1)), declared(m), y_es(true)

import std/syncio
type
  Meters = object
    v: int
  Opt[T] = object
    v: T
converter toMeters(x: int): Meters = Meters(v: x)
converter toOpt[T](x: seq[T]): Opt[T] = Opt[T](v: x[0])
proc walk(m: Meters): int = m.v
proc walk(s: string; t: Opt[float]): int = 0
proc get[T](o: Opt[T]): T = o.v
proc inner[T](s: seq[T]): T = get(s)
let m: Meters = 4
let o: Opt[int] = @[1]
echo walk(3), m.v, get(@["a"]), inner(@[2]), o.v, walk("", @[1.0])

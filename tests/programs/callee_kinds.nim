import std/[syncio, strutils]
type
  Shape = object
    case
    of Dot: discard
    of Line:
      len: int
  Holder = object
    count: int
    run: proc (x: int): int {.closure.}
proc count(h: Holder; extra: int): int = h.count + extra
iterator each(n: int): int =
  for i in 0 ..< n: yield i
proc each(n: int): seq[int] = @[n]
proc maker(k: int): proc (x: int): int {.closure.} =
  result = proc (x: int): int {.closure.} = x + k
template tw(x: int): int = x * 2
template tw(x: string): string = x & x
template gt[T](x: T; n = 2): T = x
proc area(s: Shape): int = 1
proc sk(x: sink string; y: out int) = y = x.len
proc main =
  let h = Holder(count: 1, run: maker(2))
  let len = 3
  let repeat = "ab"
  var o: int
  sk("abc", o)
  proc each(s: string): int = 7
  for i in each(2): echo i
  echo h.count(2), h.run(1), maker(1)(2), len("abc"), repeat.repeat(len), each(3).len, each("x")
  echo tw(1), tw"a", gt(1.5), gt[int](1, n = 3), area(Dot()), area(Line(len: 1)), strutils.toUpperAscii("a"), (tw(2)).tw, o
  let d: Shape = Dot()
  echo area(d), float 3, 3.float, Holder.sizeof
main()

# differs: nimsem cannot call an imported macro, nor show a macro the routines beside it
import std/[syncio, macros]
import shouting

const Times = 2

proc repeated(stmt: NimNode): NimNode =
  result = newStmtList()
  for i in 1 .. Times:
    result.add copy(stmt)

macro again(body: untyped): untyped =
  result = repeated(body)

macro sum(a, b: untyped): untyped =
  newIntLitNode(a.intVal + b.intVal)

macro greeting(): untyped =
  result = repeated(newCall("echo", [newStrLitNode("hello")]))

const Early = sum(1, 2)

proc generic[T](x: T): int = sum(20, 22)

again:
  echo "twice"
greeting()
shout("quiet")
echo Early, " ", generic(1.5), " ", answer()
#### shouting.nim
import std/[macros, strutils]

proc loud(text: string): string = toUpperAscii(text) & "!"

macro shout*(text: untyped): untyped =
  result = newCall("echo", [newStrLitNode(loud(text.strVal))])

macro answer*(): untyped =
  result = newIntLitNode(loud("four").len)

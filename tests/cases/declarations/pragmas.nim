{.feature: "lenientnils".}
{.pragma: fromC, importc, cdecl.}

proc abs(value: int32): int32 {.fromC, header: "<stdlib.h>".}
proc attempt(): bool {.discardable, inline.} = true

{.push stacktrace: off.}
proc exported(value: int32): int32 {.exportc: "our_value".} = abs(value)
{.pop.}

type Header {.packed.} = object
  tag: uint8
  size: uint32

var perThread {.threadvar.}: int
attempt()

# needs C
import console

type Quotient {.importc: "ldiv_t", header: "<stdlib.h>", bycopy.} = object
  quot, rem: int

proc ldiv(a, b: int): Quotient {.importc, header: "<stdlib.h>".}
proc qsort(base: pointer; count, size: int; order: proc (a, b: pointer): int32 {.cdecl.}) {.importc.}
proc snprintf(buffer: pointer; size: int; format: cstring): int32 {.importc, varargs.}
proc strerror(code: int32): ptr UncheckedArray[char] {.importc.}
proc isMacro(status: int32): int32 {.importc: "WEXITSTATUS", header: "<sys/wait.h>".}
proc missing() {.importc: "no_library_has_this".}
let greatestShort {.importc: "SHRT_MAX", header: "<limits.h>".}: int32

{.emit: "int emitted_counter = 41;".}
var counter {.importc: "emitted_counter".}: int32

proc descending(a, b: pointer): int32 {.cdecl.} = int32(cast[ptr int](b)[] - cast[ptr int](a)[])

say ldiv(17, 5).quot, " ", ldiv(17, 5).rem
var numbers = [3, 9, 4]
qsort(addr numbers, 3, 8, descending)
say numbers[0], numbers[1], numbers[2]
var buffer = [' ', ' ', ' ', ' ', ' ', ' ', ' ', ' ', ' ', ' ']
for index in 0 ..< int(snprintf(addr buffer, 10, "%d %.1f %s", 7'i8, 2.5'f32, "ok")): put buffer[index]
say " ", strerror(2'i32)[0], " ", int(isMacro(0x0300'i32)), " ", int(greatestShort)
counter += 1'i32
say int(counter)
missing()

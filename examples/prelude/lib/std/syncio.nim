# Output, under the names that Nimony's library uses.

proc show*(text: string) {.importc: "show_string".}
proc show*(letter: char) {.importc: "putchar".}
proc show*(value: int) = show $value
proc show*(value: float) = show $value
proc show*(value: bool) = show $value
proc show*[T: enum](value: T) = show $value

template echo*() {.varargs.} =
  for part in unpack(): show part
  show '\n'

proc quit*(status: int) {.importc: "exit", noreturn.}

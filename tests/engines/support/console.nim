# Input and output for the engine cases, which the prelude only declares.

proc systemWrite(file: int32; bytes: pointer; count: int): int {.importc: "write".}
proc systemRead(file: int32; bytes: pointer; count: int): int {.importc: "read".}
proc quit*(status: int32) {.importc: "_exit", noreturn.}

proc put*(letter: char) =
  var copy = letter
  discard systemWrite(1'i32, addr copy, 1)

proc put*(text: string) =
  for letter in text: put letter

proc put*(number: int) =
  if number < 0: put '-'
  if number <= -10 or number >= 10: put(max(number div 10, -(number div 10)))
  put char(48 + max(number mod 10, -(number mod 10)))

proc put*(flag: bool) =
  if flag: put "true" else: put "false"

template say*() {.varargs.} =
  for item in unpack(): put item
  put '\n'

proc readByte*(): int =
  var letter = ' '
  if systemRead(0'i32, addr letter, 1) == 1: int(letter) else: -1

template assert*(holds: bool; message: string) =
  if not holds:
    say "assertion failed: ", message
    quit 1'i32

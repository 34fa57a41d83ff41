proc a(c: bool): int = # error
  if c: result = 1
proc b(): seq[int] =
  result.add 1 # error
proc d(c: bool): int =
  if c: return # error
  result = 1
proc e(c: bool): int {.noinit.} =
  if c: result = 1
proc f(): int {.raises.} =
  raise Failure
proc stop() {.noreturn.} =
  while true: discard
proc g(c: bool): int =
  if c: result = 1
  else: stop()

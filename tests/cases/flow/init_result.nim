proc a(c: bool): int = # error E0406
  if c: result = 1
proc b(): seq[int] =
  result.add 1 # error E0406
proc d(c: bool): int =
  if c: return # error E0406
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

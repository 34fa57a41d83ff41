proc step(count: int): int {.passive.} = count + 1

proc job() {.passive.} =
  let first = step(1)
  suspend()
  discard step(first)

complete(delay(job()))

type Timeout = ref object of Exception
  seconds: int

proc fetch() {.raises: Timeout.} =
  raise Timeout(msg: "slow", seconds: 5)

proc waited(): int =
  result = 0
  try:
    fetch()
  except Timeout as failure:
    result = failure.seconds

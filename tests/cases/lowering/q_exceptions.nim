# Errors and `defer`
# `defer` wraps what follows it in `try` and `fin`. A routine that may fail says so with `raises`.

proc risky(attempts: var int) {.raises.} =
  defer: attempts = attempts + 1
  raise ValueError

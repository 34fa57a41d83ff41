proc counter(start: int): proc (): int {.closure.} =
  var next = start
  result = proc (): int {.closure.} =
    inc next
    next

let tick = counter(10)
let eleven = tick()

import std/syncio

iterator words(): string {.closure.} =
  var text = "a string too long to lie inline"
  for n in 1 .. 4:
    yield text & $n

proc pause(log: ptr seq[Continuation]) {.passive.} =
  log[].add delay()
  suspend()

proc double(n: int; log: ptr seq[Continuation]): int {.passive.} =
  pause(log)
  result = n * 2

proc task(name: string; log: ptr seq[Continuation]) {.passive.} =
  for n in 1 .. 2:
    let doubled = double(n, log)
    echo name, " ", doubled

proc main() =
  let shared = words
  for word in shared():
    echo word
    break
  for word in shared(): echo word
  var log: seq[Continuation] = @[]
  complete delay(task("first", addr log))
  complete delay(task("second", addr log))
  var next = 0
  while next < log.len:
    let parked = log[next]
    complete parked
    inc next

main()

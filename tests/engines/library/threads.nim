import std/[syncio, rawthreads, locks]

var guard: Lock
var total = 0
var own {.threadvar.}: int

proc work(amount: pointer) =
  for _ in 1 .. 500:
    own += cast[int](amount)
    acquire guard
    total += own
    release guard

proc main() {.raises.} =
  initLock guard
  var workers {.noinit.}: array[3, RawThread]
  for index in 0 .. 2: create workers[index], work, cast[pointer](index + 1)
  for index in 0 .. 2: join workers[index]
  echo total, " ", own

try: main()
except: echo "no threads"

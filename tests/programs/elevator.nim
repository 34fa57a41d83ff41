## A lift as a table of actions, driven by passive passengers.
import std/syncio

type
  State = enum idle, rising, sinking, open
  Floor = distinct int
  Lift = object
    state: State
    at: Floor
    calls: set[uint8]
  Action = proc (l: var Lift): State {.nimcall.}

func `==`(a, b: Floor): bool {.borrow.}
func `$`(f: Floor): string = (if f == Floor(0): "ground" else: $int(f))

var lift = Lift()
var waiting: seq[Continuation] = @[]

proc choose(l: var Lift): State =
  result = idle
  for floor in 0..7:
    if floor.uint8 notin l.calls: continue
    if floor == l.at.int: return open
    if result == idle: result = if floor > l.at.int: rising else: sinking

proc up(l: var Lift): State =
  l.at = Floor(l.at.int + 1)
  choose l

proc down(l: var Lift): State =
  l.at = Floor(l.at.int - 1)
  choose l

proc close(l: var Lift): State =
  l.calls.excl l.at.uint8
  idle

let actions: array[State, Action] = [choose, up, down, close]

proc isOpenAt(floor: Floor): bool = lift.state == open and lift.at == floor

proc tick() {.passive.} =
  waiting.add delay()
  suspend()

proc reach(floor: Floor) {.passive.} =
  lift.calls.incl floor.uint8
  while not isOpenAt(floor):
    tick()

proc ride(name: string; source, target: Floor) {.passive.} =
  reach source
  echo name, " enters at ", $source
  reach target
  echo name, " leaves at ", $target

waiting.add delay(ride("Ana", 2.Floor, 5.Floor))
waiting.add delay(ride("Ben", 4.Floor, 0.Floor))
var steps = 0
while waiting.len > 0 and steps < 100:
  let due = move waiting
  for passenger in due: complete passenger
  lift.state = actions[lift.state](lift)
  inc steps
echo steps, " steps"

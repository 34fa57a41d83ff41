import std/syncio
import deps/counter

var c = initCounter("visits")
c.bump()
echo c.name
let seen = c.hits # error E0300
echo seen
#### deps/counter.nim
type Counter* = object
  name*: string
  hits: int

func initCounter*(name: string): Counter = Counter(name: name, hits: 0)
func bump*(c: var Counter) = inc c.hits

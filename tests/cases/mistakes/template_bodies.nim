import std/syncio
template withLog(name: string, body: untyped) =
  let started = 1
  echo name
  body
withLog "a":
  echo started # error E0100
  let k: int = 2.5 # error E0200
withLog(3): # error E0601
  discard
template sq(x: int): int = x * x
let s: string = sq(3) # error E0200
template setIt(x: untyped) = x = 3 # error E0200
var q = "a"
setIt(q)
template outerT(x: untyped) = setIt(x)
outerT(q)

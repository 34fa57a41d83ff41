template exchange(a, b: var int) =
  let kept = a
  a = b
  b = kept

template repeat(count: int; body: untyped) {.untyped.} =
  for round {.inject.} in 0 ..< count:
    body

var kept = 1
var other = 2
exchange kept, other
repeat 2:
  kept += round

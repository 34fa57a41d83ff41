proc use(x: int) = discard
proc last(): int =
  for i in 0..3: result = i
proc find(s: seq[int]): int =
  for x in s:
    if x > 3: return x
proc b() =
  var x: int
  for i in 0..3: x = i
  use x

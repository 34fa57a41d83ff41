# differs: nimsem wants a forward declaration to set its `out` parameter

proc fill(o: out int)
proc a(): int =
  fill result
proc fill(o: out int) = o = 1

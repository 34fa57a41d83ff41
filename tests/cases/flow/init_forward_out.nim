proc fill(o: out int)
proc a(): int =
  fill result
proc fill(o: out int) = o = 1

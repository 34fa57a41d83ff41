# differs: nimsem cannot loop over a temporary

proc numbers(): seq[int] = @[1, 2]
proc total(): int =
  result = 0
  for x in numbers(): result += x

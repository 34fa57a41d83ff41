# differs: nimsem crashes

iterator upTo(limit: int): int =
  if limit < 0: return # error E0004
  yield limit

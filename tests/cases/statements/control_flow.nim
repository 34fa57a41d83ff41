func classify(number: int; word: string): int =
  result = 0
  block search:
    for candidate in 2 .. number:
      if candidate mod 2 == 0: continue
      if candidate > 9: break search
      result += candidate
  case number
  of 0: return -1
  of 1, 3 .. 5: inc result
  else: discard
  case word
  of "up", "north": inc result
  else: dec result
  while true:
    if result < 100: break
    result = result div 2

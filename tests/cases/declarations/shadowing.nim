let value = 1

proc nested(value: string): int =
  result = value.len
  block:
    let value = 2.5
    result += int(value)
  for value in 0 ..< 3:
    result += value

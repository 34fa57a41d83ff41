func sum(values: openArray[int]): int =
  result = 0
  for index, value in values:
    result += index * value

var numbers: seq[int] = @[]
numbers.add 4
numbers[0] = sum([1, 2, 3]) + sum(@[5])

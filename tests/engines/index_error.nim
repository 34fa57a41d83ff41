import console

proc pick(values: array[3, int]; index: int): int = values[index]

var total = 0
for index in 0 .. 100:
  total += pick([1, 2, 3], index div 20)
  if index == 59: say total

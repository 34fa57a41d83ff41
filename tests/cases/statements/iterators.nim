iterator squares(count: int): (int, int) =
  for number in 0 ..< count:
    yield (number, number * number)

var total = 0
for number, square in squares(3): total += square - number
for (number, square) in squares(2): total += number
for letter in "abc": total += ord(letter)

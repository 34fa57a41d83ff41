# stdin: 12\n30\n7
import console

var total, number = 0
var next = readByte()
while next >= 0:
  if next == 10:
    total += number
    number = 0
  else:
    number = number * 10 + next - 48
  next = readByte()
say total + number

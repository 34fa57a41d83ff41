func isOdd(number: int): bool

func isEven(number: int): bool =
  if number == 0: true else: isOdd(number - 1)

func isOdd(number: int): bool =
  if number == 0: false else: isEven(number - 1)

proc early(): int = late() + 1
proc late(): int = 2

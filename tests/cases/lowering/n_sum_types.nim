# Sum types
# A sum type is a variant object with a generated enum, and a pattern declares a variable for each field.

type Answer = object
  case
  of Missing: discard
  of Found:
    number: int

func orZero(answer: Answer): int =
  case answer
  of Missing(): result = 0
  of Found(number): result = number

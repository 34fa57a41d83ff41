proc parseDigit(letter: char): int {.raises.} =
  if letter < '0' or letter > '9': raise ValueError
  ord(letter) - ord('0')

proc orDefault(letter: char; attempts: var int): int =
  try:
    result = parseDigit(letter)
  except ErrorCode as code:
    result = ord(code)
  finally:
    inc attempts

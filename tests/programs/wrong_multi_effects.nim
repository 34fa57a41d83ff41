import std/syncio

proc withdraw(balance, amount: int): int =
  if amount > balance:
    raise RangeError # error E0403
  result = balance - amount

func double(x: int): int =
  echo "doubling" # error E0402
  result = 2 * x

proc countdownFrom(start: int) =
  let n = start
  while n > 0:
    dec n # error E0401

echo withdraw(5, 3), double(2)
countdownFrom 3

## Calls that cannot be inlined: Fibonacci, Ackermann and the queens puzzle.
import std/syncio

func fib(n: int): int =
  if n < 2: n else: fib(n - 1) + fib(n - 2)

func ackermann(m, n: int): int =
  if m == 0: n + 1
  elif n == 0: ackermann(m - 1, 1)
  else: ackermann(m - 1, ackermann(m, n - 1))

func queens(size, row: int; columns, rising, falling: int): int =
  if row == size: return 1
  result = 0
  for column in 0 ..< size:
    let bit = 1 shl column
    if ((columns or rising or falling) and bit) == 0:
      result += queens(size, row + 1, columns or bit, (rising or bit) shl 1, (falling or bit) shr 1)

echo fib(35)
echo ackermann(3, 9)
echo queens(11, 0, 0, 0, 0)

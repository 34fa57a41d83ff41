template same(x: untyped): untyped = x
template guarded(body: untyped) = body

proc fill(number: out int) = number = 1

proc use(start: int): int =
  var first, second: int
  same(first) = start
  fill same(second)
  result = 2 * guarded(first + second)
  guarded:
    result + 1

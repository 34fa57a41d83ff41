import console

proc half(n: int): int =
  assert n mod 2 == 0, "an odd number"
  n div 2

say half(8)
say half(7)
say "not reached"

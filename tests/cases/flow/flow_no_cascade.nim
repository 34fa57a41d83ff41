type N = ref object
  v: int
proc use(x: int) = discard
proc a(c: bool): int =
  if c: result = 1
  else: qit(1) # error
proc b(n: nil N) =
  if n != nul: # error
    use n.v
proc c(): int =
  return missing # error
proc d(): int =
  var x: int
  fill x # error
  result = x
proc e(c: bool): int =
  var x: int
  if c:
    x = "a" # error
  else:
    x = 1
  x
proc f(): string =
  12 # error
proc g(n: nil N) =
  asert n != nil # error
  use n.v
proc h(o: out int) =
  oo = 1 # error
proc i() =
  var x: Missing # error
  discard x
proc j(k: int): int =
  var x: int
  case k # error
  of 1: x = 1
  result = x
proc l(s: seq[int]) =
  var x: int
  for y in nothing: # error
    x = 1
  use x

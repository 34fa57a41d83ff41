type N = ref object
  v: int
proc use(x: int) = discard
proc a(c: bool): int =
  if c: result = 1
  else: qit(1) # error E0101
proc b(n: nil N) =
  if n != nul: # error E0100
    use n.v
proc c(): int =
  return missing # error E0100
proc d(): int =
  var x: int
  fill x # error E0101
  result = x
proc e(c: bool): int =
  var x: int
  if c:
    x = "a" # error E0200
  else:
    x = 1
  x
proc f(): string =
  12 # error E0600
proc g(n: nil N) =
  asert n != nil # error E0101
  use n.v
proc h(o: out int) =
  oo = 1 # error E0100
proc i() =
  var x: Missing # error E0100
  discard x
proc j(k: int): int =
  var x: int
  case k # error E0500
  of 1: x = 1
  result = x
proc l(s: seq[int]) =
  var x: int
  for y in nothing: # error E0100
    x = 1
  use x

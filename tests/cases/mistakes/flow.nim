proc sign(number: int): int = # error E0406
  if number > 0: return 1
  elif number < 0: return -1

proc later(): int =
  var total: int
  total + 1 # error E0406

proc scoped(flag: bool): int =
  if flag:
    let answer = 1
  answer # error E0100

proc plain() =
  yield 1 # error E0503

proc biggest[T](a, b: T): T =
  if a > b: a else: b # error E0601
proc show[T](a: T): string = $a # error E0601
discard biggest(1, 2)
discard biggest(1, "a") # error E0601

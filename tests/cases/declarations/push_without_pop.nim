{.push inline.}

proc same[T](value: T): T = value

proc first(): int =
  let numbers = @[1]
  same(numbers[0])

discard first()

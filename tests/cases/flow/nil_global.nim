type N = ref object
  v: int
var shared: nil N = nil
proc a(): int =
  result = 0
  if shared != nil:
    result = shared.v # error E0407
proc b(): int =
  result = 0
  let mine = shared
  if mine != nil: result = mine.v

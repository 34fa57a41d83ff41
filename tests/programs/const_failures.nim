import std/assertions

proc checked(n: int): int =
  assert n > 0, "n must be positive"
  n

proc risky(): int {.raises.} = raise ValueError
proc element(i: int): int = @[1, 2][i]
proc later(): int
proc broken(): int = "text" # error E0600

const Fine = checked(1)
const Failed = checked(0) # error E1001
const Raised = risky() # error E1001
const Outside = element(2) # error E1001
const TooEarly = later() # error E1001
const Follows = broken()

proc later(): int = 1

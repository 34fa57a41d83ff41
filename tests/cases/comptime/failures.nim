# differs: nimsem does not stop an endless constant
# options: --maxSteps:10000 --macros:interp
func spin(): int =
  result = 0
  while result >= 0: result = 1 - result

var counter: int = 0
proc count(): int = counter
proc stray(): int = cast[ptr int](8)[]
proc foreign(): int {.importc: "not_in_the_engines".}
proc later(): int
func broken(): int = 'c' # error E0600

const Endless = spin() # error E1000
const Variable = count() # error E1001
const Stray = stray() # error E1001
const Foreign = foreign() # error E1001
const TooEarly = later() # error E1001
const Follows = broken()

proc later(): int = 1

proc use(x: int) = discard
proc change(x: var int) = discard
proc a(p: int) =
  let k = 1
  var x: int
  change p # error
  k = 2 # error
  use "a" # error
  use x # error
proc b() =
  let k = 1
  k = 2 # error
  use missing # error

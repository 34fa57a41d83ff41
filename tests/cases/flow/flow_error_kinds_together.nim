proc use(x: int) = discard
proc change(x: var int) = discard
proc a(p: int) =
  let k = 1
  var x: int
  change p # error E0401
  k = 2 # error E0400
  use "a" # error E0601
  use x # error E0406
proc b() =
  let k = 1
  k = 2 # error E0400
  use missing # error E0100

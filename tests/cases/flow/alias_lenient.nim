{.feature: "lenientaliasing".}
proc two(a: var int; b: int) = discard
proc a() =
  var x = 1
  two x, x

let limit = 1
proc a() = limit = 2
proc b() =
  for i in 0..3: i = 2

let limit = 1
proc a() = limit = 2 # warning E0400
proc b() =
  for i in 0..3: i = 2 # warning E0400

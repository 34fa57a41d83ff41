import std/syncio
for i in 10: # error E0504
  echo i
let s = @[1, 2]
for a, b, c in s: # error E0504
  echo a
for i in range(3): # error E0605
  echo i
for x in unknown: # error E0100
  echo x
break # error E0503

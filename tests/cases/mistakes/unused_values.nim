proc f(): int = 3
proc g() =
  f() # error E0606
  let x = 3
  x == 4 # error E0606
  echo1() # error E0101
f() # error E0606

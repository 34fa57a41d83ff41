proc f() = discard
let x = f() # error E0607
proc g() = return 3 # error E0600
proc h(): int =
  return "a" # error E0600
proc k() =
  result = 4 # error E0100

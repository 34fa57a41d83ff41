import console

proc leave() =
  try:
    say "leaving"
    quit 3'i32
  finally:
    say "not reached"

leave()

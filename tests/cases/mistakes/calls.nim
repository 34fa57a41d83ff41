import std/syncio

proc send(address: string; retries = 3) = discard
func checksum(text: string): int = text.len

proc deliver() =
  send(3, "home") # error E0601
  send() # error E0201
  send("home", 1, 2) # error E0603
  send("home", retry = 1) # error E0604
  checksum("home") # error E0606
  let receipt = send("home") # error E0607
  ecoh "sent" # error E0101

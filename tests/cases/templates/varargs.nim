import std/syncio

template each() {.varargs.} =
  for part in unpack(): show part

each 1, "two", 3.0

import std/syncio

type Song = object
  title: string
  seconds: int

proc minutes(s: Song): int =
  s.secnds div 60 # error E0300

proc longest(songs: seq[Song]): int =
  result = 0
  for s in songs:
    result = maxx(result, s.seconds) # error E0101

proc intro(): Song =
  Song(titel: "Intro", seconds: 42) # error E0300

echo minutes(intro()), longest(@[intro()])

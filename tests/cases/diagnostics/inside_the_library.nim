import std/syncio

type Point = object
  x: int

echo "at ", Point(x: 1) # error E0601

import std/syncio

type Point = object
  x: int

echo "at ", Point(x: 1), 3 # error E0601
echo missing # error E0100
let bigger: string = 1 > 2 # error E0200
if Point(x: 1) > Point(x: 2): discard # error E0601

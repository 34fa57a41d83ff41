import std/syncio

type Point = object
  x, y: int

let corner = Point(x: 3, y: 4)
echo "corner is ", corner # error E0601

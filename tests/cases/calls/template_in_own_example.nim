import std/syncio
template ignore(body: untyped) = discard
template twice(x: untyped): untyped {.untyped.} =
  ignore:
    echo twice(1)
  let v = x
  v + v
echo twice(2)

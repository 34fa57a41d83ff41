# differs: nimsem takes the first branch of a name, whatever the type

import std/syncio

type
  Token = object
    case
    of Word: text: string
    of Number: digits: string
  Value = object
    case
    of Number: n: int
    of Missing: discard

proc show(v: Value) =
  case v
  of Number(n): echo n
  of Missing(): echo "missing"

let v: Value = Number(n: 4)
show v
show Missing()

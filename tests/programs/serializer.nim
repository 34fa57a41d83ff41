## Writes and compares records by iterating over their fields.
import std/[syncio, strutils]

type
  Role = enum Guest = "guest", Admin = "admin"
  Address = object
    street: string
    `type`: char
    zip: uint16
  Record = (object) | (tuple)
  User = object
    name: string
    age: int = 18
    role: Role
    active: bool
    home: Address
    scores: seq[float]
    range: (int, int)

proc dump[T](x: T; into: var string) {.untyped.} =
  when T is string:
    into.add escape(x)
  elif T is char:
    into.add '\''
    into.add x
    into.add '\''
  elif T is Record and not compiles(x.len):
    into.add '{'
    var first = true
    for key, value in fieldPairs(x):
      if not first: into.add ", "
      first = false
      into.add key & ": "
      dump(value, into)
    into.add '}'
  elif compiles(x.len):
    into.add '['
    for i in 0 ..< x.len:
      if i > 0: into.add ' '
      dump(x[i], into)
    into.add ']'
  else:
    into.add $x

proc text[T](x: T): string {.untyped.} =
  result = ""
  dump(x, result)

proc changes[T: object](old, new: T): seq[string] {.untyped.} =
  result = @[]
  for key, a, b in fieldPairs(old, new):
    if text(a) != text(b):
      result.add key & " " & text(a) & " -> " & text(b)

let before = User(name: "Noor", scores: @[1.5, 2], range: (1, 9),
                  home: Address(street: "Elm \"St\"", `type`: 'h', zip: 1024))
var after = before
after.role = Admin
after.home.`type` = 'w'
after.range[1] = 10
echo text(before)
echo changes(before, after).join("\n")

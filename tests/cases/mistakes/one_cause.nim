import std/syncio
let a = missing(3) # error E0101
let b = a + 1
echo a, b, a.len, a[0]
for x in a: echo x
if a: echo b
var c: Nope # error E0100
c.x = 3
c = 4
proc f(x: Nope): Nope = x # error E0100 # error E0100
echo f(3).y
case a
of 1: discard
let (p, q) = a
echo p, q
var s: seq[Nope] = @[] # error E0100
s.add 3
echo s.len

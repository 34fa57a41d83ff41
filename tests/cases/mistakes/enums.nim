type Color = enum red, green, blue
let c = Color.gren # error E0300
let d: Color = 1 # error E0200
let e: int = red # error E0200
case e # error E0500
of 1: discard
var k = red
case k
of red: discard
of gren: discard # error E0100
case k # error E0500
of red, green: discard

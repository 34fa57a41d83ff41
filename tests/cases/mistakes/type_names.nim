var a: Int # error E0100
var b: str # error E0100
var c: seq
var d: array[int] # error E0610
var e: seq[int, int] # error E0610
var f: List[int] # error E0100
let v = 3
var g: v # error E0104
var h: boolean # error E0100
proc p(x) = discard # error E0608

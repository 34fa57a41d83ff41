import std/synico # error E0010

let count: int = "3" # error E0200

import std/syncio
type Person = object
  name: string
  age: int
proc greet(p: Persn): string = "hi " & p.name # error E0100
let p = Person(nmae: "a", age: 3) # error E0300
echo p.agee # error E0300
echo gret(p) # error E0101

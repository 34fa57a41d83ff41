# run: -- nil
# run: -- stray
# run: -- zero
# run: -- twice
# run: --maxDepth:50 -- deep
# run: --maxSteps:10000 -- endless
# run: --maxMemory:1000000 -- greedy
import console

type Link = ref object
  next: nil Link
  load: array[2, int]

var args {.importc: "cmdLine".}: ptr UncheckedArray[ptr UncheckedArray[char]]

proc peek(address: int): int = cast[ptr int](address)[]
proc ratio(a, b: int): int = a div b
proc descend(depth: int): int = descend(depth + 1) + 1

proc spin() =
  while true: discard

proc hoard() =
  var first: nil Link = nil
  while true: first = Link(next: first, load: [1, 2])

proc dropTwice() =
  let link = Link(load: [1, 2])
  `=destroy`(link)
  cast[ptr int](link)[] = 0

case args[1][0]
of 'n': say peek(0)
of 's': say peek(0x7000_0000_0000_0000)
of 'z': say ratio(1, 0)
of 't': dropTwice()
of 'd': say descend(0)
of 'e': spin()
else: hoard()

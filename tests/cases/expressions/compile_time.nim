const fast = defined(release) or sizeof(int) == 8

when fast and declared(fast):
  type Word = uint64
else:
  type Word = uint32

when compiles(1 + "one"):
  let answer = "accepted"
elif Word is SomeUnsignedInt:
  let answer = astToStr(Word)

var copy: typeof(answer) = answer
when isMainModule: copy.add '!'

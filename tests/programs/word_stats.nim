## Word frequencies, anagrams and a histogram.
import std/[syncio, strutils, tables, sets, sequtils, algorithm]

const Text = """It was the best of times, it was the worst of times;
a saw was on the mites, and no item was worth the time."""

type Count = tuple[word: string, n: int]

iterator words(text: string): string =
  var current = ""
  for c in text:
    if c.isAlphaAscii:
      current.add c.toLowerAscii
    elif current.len > 0:
      yield current
      current.setLen 0
  if current != "": yield current

proc tally(text: string; ignored: openArray[string] = []): seq[Count] =
  var skip = initHashSet[string]()
  for w in ignored: skip.incl w
  var counts = initTable[string, int]()
  for w in text.words:
    if w notin skip: inc counts.mgetOrPut(w, 0)
  result = @[]
  for w, n in counts.pairs: result.add (w, n)
  result.sort(proc (a, b: Count): int =
    result = cmp(b.n, a.n)
    if result == 0: result = cmp(a.word, b.word))

func signature(word: string): string =
  var seen = default(array['a'..'z', int])
  for c in word: inc seen[c]
  result = ""
  for c in 'a'..'z': result.add repeat(c, seen[c])

func padded(s: string; width: Natural): string = s & spaces(max(0, width - s.len))

proc main() =
  let all = tally(Text, ["a", "of"])
  for i in 0 ..< 4:
    let (word, n) = all[i]
    echo word.padded(8), repeat('*', n)

  let names = all.mapIt(it.word)
  echo names.filterIt(it.len > 4).join(",")
  let counts = all.mapIt(it.n)
  echo counts.foldl(a + b), " words"
  echo names.anyIt(it.startsWith "wor"), " ", names.allIt(it.len < 5)

  var groups = initTable[string, seq[string]]()
  for name in names:
    groups.mgetOrPut(name.signature, @[]).add name
  var lines: seq[string] = @[]
  for group in groups.values:
    if group.len > 1: lines.add group.join(" ~ ")
  lines.sort(proc (a, b: string): int = cmp(a, b))
  for line in lines: echo line

when isMainModule:
  main()

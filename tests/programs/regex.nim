## A backtracking matcher whose patterns are closures.
import std/[syncio, strutils]

type
  Rest = proc (at: int): bool {.closure.}
  Pattern = proc (text: string; at: int; rest: Rest): bool {.closure.}

proc oneOf(chars: set[char]): Pattern =
  result = proc (text: string; at: int; rest: Rest): bool {.closure.} =
    at < text.len and text[at] in chars and rest(at + 1)

proc nothing(): Pattern =
  result = proc (text: string; at: int; rest: Rest): bool {.closure.} = rest(at)

proc `|`(a, b: Pattern): Pattern =
  result = proc (text: string; at: int; rest: Rest): bool {.closure.} =
    a(text, at, rest) or b(text, at, rest)

proc chain(a, b: Pattern; text: string; at: int; rest: Rest): bool =
  proc afterFirst(next: int): bool {.closure.} = b(text, next, rest)
  a(text, at, afterFirst)

proc `&`(a, b: Pattern): Pattern =
  result = proc (text: string; at: int; rest: Rest): bool {.closure.} =
    chain(a, b, text, at, rest)

proc `?`(p: Pattern): Pattern = p | nothing()

proc upTo(p: Pattern; times: int): Pattern =
  if times == 0: nothing() else: ?(p & p.upTo(times - 1))

proc `+`(p: Pattern): Pattern =
  ## At most nine times.
  p & p.upTo(8)

proc word(s: string): Pattern =
  result = nothing()
  for c in s: result = result & oneOf({c})

proc matches(text: string; p: Pattern): bool =
  let size = text.len
  p(text, 0, proc (at: int): bool {.closure.} = at == size)

type Rule = object
  name: string
  pattern: Pattern

proc main() =
  let digits = +oneOf(Digits)
  let rules = [
    Rule(name: "number", pattern: ?oneOf({'-', '+'}) & digits & ?(word(".") & digits)),
    Rule(name: "answer", pattern: word("yes") | word("no")),
    Rule(name: "name", pattern: +oneOf(Letters))]
  for text in ["-12.5", "12.", "no", "nope"]:
    var found = ""
    for rule in rules:
      if text.matches rule.pattern: found.add " " & rule.name
    echo text, ":", if found.len == 0: " none" else: found

main()

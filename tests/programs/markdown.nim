## Turns a little Markdown into HTML, with templates for the tags.
import std/[syncio, strutils]

type
  Style = enum Bold = "b", Italic = "i", Code = "code"
  Block = object
    case
    of Heading:
      level: int
      title: string
    of Paragraph, Quote:
      text: string
    of List:
      entries: seq[string]
    of Rule: discard

const
  Markers = {'*': Bold, '_': Italic, '`': Code}
  Source = """# Notes
Some *bold _and_ plain* text & `code`.
- one
- two < three
---
> quoted"""

template tag(into: var string; name: string; body: untyped) =
  let label = name
  into.add "<" & label & ">"
  body
  into.add "</" & label & ">"

func inline(text: string): string =
  result = ""
  var open: set[Style] = {}
  for c in text.multiReplace([("&", "&amp;"), ("<", "&lt;")]):
    block matched:
      for (marker, style) in Markers:
        if c != marker: continue
        result.add(if style in open: "</" else: "<")
        result.add $style & ">"
        if style in open: open.excl style else: open.incl style
        break matched
      result.add c

proc parse(source: string): seq[Block] =
  result = @[]
  var pending: seq[string] = @[]
  for line in source.splitLines:
    if line.startsWith("- "):
      pending.add line[2..^1]
      continue
    if pending.len > 0: result.add List(entries: move pending)
    let item: Block =
      if line == "---": Rule()
      elif line.startsWith("#"): Heading(level: line.find(' '), title: line.strip(chars = {'#', ' '}))
      elif line.startsWith(">"): Quote(text: line.substr(2))
      else: Paragraph(text: line)
    result.add item

proc render(b: Block): string =
  result = ""
  case b
  of Heading(level, title):
    result.tag("h" & $level): result.add title.inline
  of Paragraph(text):
    result.tag "p": result.add inline(text)
  of Quote(text):
    result.tag "blockquote": result.add inline(text)
  of List(entries):
    result.tag "ul":
      for entry in entries:
        result.tag "li": result.add entry.inline
  of Rule(): result = "<hr>"

for b in parse(Source): echo b.render

## Reads settings into a record, with results in place of exceptions and keywords as names.
import std/[syncio, strutils, parseutils]

type
  Outcome[T] = object
    case
    of Good:
      value: T
    of Bad:
      reason: string
  Mode = enum `static`, `template`, proxy
  Settings = object
    `interface`: string = "localhost"
    port: int = 80
    verbose: bool
    mode: Mode

func read(text: string; _: typedesc[string]): Outcome[string] = Good(value: text)

func read(text: string; _: typedesc[bool]): Outcome[bool] =
  result = case text.toLowerAscii
  of "on", "yes", "true": Good(value: true)
  of "off", "no", "false": Good(value: false)
  else: Bad(reason: "not a switch")

func read(text: string; _: typedesc[int]): Outcome[int] =
  var n: BiggestInt = 0
  if text.len > 0 and parseBiggestInt(text, n) == text.len: return Good(value: int(n))
  return Bad(reason: "not a number")

func read(text: string; _: typedesc[Mode]): Outcome[Mode] =
  for mode in `static`..proxy:
    if $mode == text: return Good(value: mode)
  result = Bad(reason: "not a mode")

proc store[T](outcome: Outcome[T]; `into`: var T; `error`: var string) =
  case outcome
  of Good(v):
    `into` = v
    `error` = ""
  of Bad(why): `error` = why

proc apply(s: var Settings; key, text: string): string =
  result = "unknown key"
  for name, field in s.fieldPairs:
    if name == key: store(text.read(typeof(field)), field, result)

const Text = """
; the server
port = 8080
verbose = maybe
mode = template
colour = red"""

var settings = Settings()
var number = 0
for line in Text.splitLines:
  inc number
  let `end` = line.find('=')
  if line.startsWith(";") or `end` < 0: continue
  let problem = settings.apply(line.substr(0, `end` - 1).strip, line.substr(`end` + 1).strip)
  if problem != "": echo "line ", number, ": ", problem
echo settings.`interface`, ":", settings.port, " ", settings.verbose
case settings.mode
of `static`, `template`: echo "serves files: ", settings.mode in {`template`, proxy}
of proxy: echo "forwards"

## A text adventure whose rooms and actors import each other.
import std/[syncio, strutils]
import deps/[rooms, actors]

type
  Verb = enum look, go, talk, bag, unknown
  Game = object
    here: Room
    carried: seq[string]

func parse(line: string): (Verb, string) =
  let words = line.splitWhitespace
  for verb in low(Verb)..high(Verb):
    if words[0] == $verb: return (verb, if words.len > 1: words[1] else: "")
  (unknown, words[0])

proc perform(g: var Game; line: string): string =
  let (verb, noun) = parse line
  case verb
  of look: g.here.describe
  of go:
    let room = g.here
    for exit in room.exits:
      if exit.way == noun:
        g.here = exit.to
        return exit.to.describe
    "no way " & noun
  of talk:
    for actor in g.here.present: g.carried.addUnique actor.gift
    "you chat"
  of bag: g.carried.join(", ")
  of unknown: "cannot " & noun

let (hall, yard) = (Room(title: "a hall"), Room(title: "a yard"))
hall.link "out", yard, "in"
Actor(name: "the smith", gift: "key").settle yard
var game = Game(here: hall)
for line in ["look", "go up", "go out", "talk", "talk", "bag", "dance", "go in"]:
  echo "> ", line, "\n", game.perform(line)

#### cyclic deps/rooms.nim
import actors {.cyclic.}

type Room* = ref object
  title*: string
  exits*: seq[tuple[way: string, to: Room]]
  present*: seq[Actor]

proc link*(a: Room; there: string; b: Room; back: string) =
  a.exits.add (there, b)
  b.exits.add (way: back, to: a)

proc describe*(r: Room): string =
  result = r.title
  for actor in r.present: result.add "; " & actor.greeting

#### cyclic deps/actors.nim
import rooms {.cyclic.}

type Actor* = ref object
  name*: string
  gift*: string

proc greeting*(a: Actor): string = a.name & " waves"

proc settle*(a: Actor; r: Room) = r.present.add a

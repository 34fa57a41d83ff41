## Deals and ranks poker hands with a generator of its own.
import std/[syncio, algorithm]

type
  Suit = enum clubs = "c", diamonds = "d", hearts = "h", spades = "s"
  Rank = range[2..14]
  Card = object
    rank: int8
    suit: Suit
  Hand = array[5, Card]
  Category = enum
    highCard, pair, twoPair, trips, straight, flush, fullHouse, quads
  Dice = object
    state: uint64 = 0x9E3779B97F4A7C15'u64

func next(d: var Dice; below: int): int =
  d.state = d.state xor (d.state shl 13)
  d.state = d.state xor (d.state shr 7)
  d.state = d.state xor (d.state shl 17)
  int(d.state mod below.uint64)

func shuffle[T](d: var Dice; items: var seq[T]) =
  for i in countdown(items.high, 1):
    let j = d.next(i + 1)
    let held = items[i]
    items[i] = items[j]
    items[j] = held

func `$`(c: Card): string =
  const Faces = "23456789TJQKA"
  Faces[c.rank - 2] & $c.suit

func classify(hand: Hand): Category =
  var counts = default(array[Rank, int])
  var suits: set[Suit] = {}
  var (least, most) = (int8.high, int8.low)
  for c in hand:
    inc counts[c.rank.int]
    suits.incl c.suit
    least = min(least, c.rank)
    most = max(most, c.rank)
  var pairs = 0
  for rank in 2..14: pairs += counts[rank] * (counts[rank] - 1) div 2
  result =
    case pairs
    of 6: quads
    of 4: fullHouse
    of 3: trips
    of 2: twoPair
    of 1: pair
    else:
      if suits.card == 1: flush elif most - least == 4: straight else: highCard

var deck = newSeqOfCap[Card](52)
for suit in clubs..spades:
  for rank in 2'i8..14'i8: deck.add Card(rank: rank, suit: suit)
var dice = Dice()
var seen = default(array[Category, int])
for round in 1..500:
  dice.shuffle deck
  let hand: Hand = [deck[0], deck[1], deck[2], deck[3], deck[4]]
  inc seen[hand.classify]
  if round <= 2: echo $hand[0], " ", $hand[^1], " ", hand.classify
for category in highCard..quads: echo category, " ", seen[category]

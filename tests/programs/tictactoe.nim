## Perfect play by minimax over bit sets.
import std/syncio

type
  Player = enum X, O
  Square = range[0..8]
  Board = object
    taken: array[Player, set[uint8]]
    turn: Player
  Outcome = object
    case
    of Playing, Draw: discard
    of Won:
      winner: Player

const Lines = [{0'u8, 1, 2}, {3'u8, 4, 5}, {6'u8, 7, 8}, {0'u8, 3, 6},
               {1'u8, 4, 7}, {2'u8, 5, 8}, {0'u8, 4, 8}, {2'u8, 4, 6}]

func other(p: Player): Player = (if p == X: succ(p) else: pred(p))

func outcome(b: Board): Outcome =
  for p in X..O:
    for line in Lines:
      if line <= b.taken[p]: return Won(winner: p)
  if card(b.taken[X] + b.taken[O]) == 9: Draw() else: Playing()

iterator moves(b: Board): uint8 =
  for s in 0'u8..8'u8:
    if s notin b.taken[X] and s notin b.taken[O]: yield s

func play(b: Board; s: uint8): Board =
  result = b
  result.taken[b.turn].incl s
  result.turn = b.turn.other

func search(b: Board; alpha = -2; beta = 2): tuple[score: int, move: uint8] =
  let state = b.outcome
  case state
  of Won(who): result = ((if who == b.turn: 1 else: -1), 0'u8)
  of Draw(): result = (0, 0'u8)
  of Playing():
    result = (score: alpha, move: 0'u8)
    for s in b.moves:
      let (reply, _) = search(b.play(s), -beta, -result.score)
      if -reply > result.score: result = (-reply, s)
      if result.score >= beta: break

func `$`(b: Board): string =
  result = ""
  for s in 0..int(high(Square)):
    result.add(if s.uint8 in b.taken[X]: 'X' elif s.uint8 in b.taken[O]: 'O' else: '.')
    if s mod 3 == 2 and s < 8: result.add '/'

var board = default(Board).play(4).play(1)
while true:
  let state = outcome board
  case state
  of Playing():
    board = board.play(search(board).move)
    echo $board
  of Won(who):
    echo who, " wins"
    break
  else:
    echo "draw"
    break

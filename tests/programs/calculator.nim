## A precedence-climbing parser and evaluator over a ref sum type.
import std/[syncio, tables, strutils]

type
  Expr = ref object
    case
    of Num:
      value: int
    of Name:
      id: string
    of Neg:
      operand: Expr
    of Add, Sub, Mul, Quot:
      left, right: Expr
  Parser = object
    src: string
    pos: int

func peek(p: var Parser): char =
  while p.pos < p.src.len and p.src[p.pos] == ' ': inc p.pos
  if p.pos < p.src.len: p.src[p.pos] else: '\0'

func power(op: char): int =
  case op
  of '+', '-': 1
  of '*', '/': 2
  else: 0

proc parseExpr(p: var Parser; floor = 1): Expr {.raises.}

proc parseAtom(p: var Parser): Expr {.raises.} =
  let c = p.peek
  let start = p.pos
  inc p.pos
  case c
  of Digits:
    while p.pos < p.src.len and p.src[p.pos].isDigit: inc p.pos
    result = Num(value: parseInt(p.src[start ..< p.pos]))
  of 'a'..'z': result = Name(id: $c)
  of '-': result = Neg(operand: p.parseAtom)
  of '(':
    result = p.parseExpr(1)
    if p.peek != ')': raise SyntaxError
    inc p.pos
  else: raise SyntaxError

proc parseExpr(p: var Parser; floor = 1): Expr {.raises.} =
  result = parseAtom p
  while (let op = p.peek; op.power >= floor):
    inc p.pos
    let rhs = p.parseExpr(op.power + 1)
    case op
    of '+': result = Add(left: result, right: rhs)
    of '-': result = Sub(left: result, right: rhs)
    of '*': result = Mul(left: result, right: rhs)
    else: result = Quot(left: result, right: rhs)

proc eval(e: Expr; env: Table[string, int]): int {.raises.} =
  case e
  of Num(v): result = v
  of Name(id):
    if id notin env: raise KeyError
    result = env.getOrDefault(id)
  of Neg(x): result = -eval(x, env)
  of Add(a, b): result = eval(a, env) + eval(b, env)
  of Sub(a, b): result = eval(a, env) - eval(b, env)
  of Mul(a, b): result = eval(a, env) * eval(b, env)
  of Quot(a, b):
    let d = eval(b, env)
    if d == 0: raise ValueError
    result = eval(a, env) div d

var env = initTable[string, int]()
env["x"] = 7
for line in ["1 + 2 * 3", "-(x - 10) * x", "4 / (x - 7)", "y", "(1"]:
  var p = Parser(src: line)
  try:
    let value = p.parseExpr(1).eval(env)
    echo line, " = ", value
  except ErrorCode as e:
    echo line, ": ", e

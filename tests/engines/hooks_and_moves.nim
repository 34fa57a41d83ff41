import console

type
  Token = object
    id: int
  Pair = object
    left, right: Token

proc `=destroy`(token: Token) = say "  destroy ", token.id
proc `=wasMoved`(token: var Token) = token.id = 0
proc `=dup`(token: Token): Token {.nodestroy.} =
  say "  dup ", token.id
  Token(id: token.id + 100)

proc take(token: sink Token) = say "  took ", token.id
proc look(token: Token) = say "  saw ", token.id

proc lastUse() =
  let token = Token(id: 1)
  take token
  take token

proc inLoop() =
  let token = Token(id: 2)
  for _ in 1 .. 2: take token

proc oneBranch(isTaken: bool) =
  let token = Token(id: 3)
  if isTaken: take token

proc reassigned() =
  var token = Token(id: 4)
  let other = Token(id: 5)
  token = other
  look other

proc fieldsAndTemporaries() =
  let pair = Pair(left: Token(id: 6), right: Token(id: 7))
  look Token(id: 8)
  take pair.left
  look pair.right

template titled(title: string; call: untyped) =
  say title
  call

titled "last use", lastUse()
titled "in a loop", inLoop()
titled "one branch", oneBranch(true)
titled "reassigned", reassigned()
titled "fields and temporaries", fieldsAndTemporaries()

# A plugin for a template, a loop and a module.
# The pragma is met in two phases, so the module plugin runs twice, as it does under nimsem.
import std/syncio

{.plugin: "signer".}

type Colour = enum red, green, blue

template memberCount[T](t: typedesc[T]): int {.plugin: "expander".}
template twice(value: int): untyped {.plugin: "expander".}
iterator once(value: int): int {.plugin: "expander".}

proc first[T](items: seq[T]): T = items[0]

var numbers = @[3, 4]
echo memberCount(Colour), " ", first(numbers)
let tmp = 5
echo twice(tmp + 1), " ", twice(10)
for unused in once(1):
  echo "one turn"
#### expander.nim
import plugins

proc memberCount(input: NifCursor): NifBuilder =
  let known = loadTypeDefinitions()
  var decl = firstChild(known)
  if not decl.hasMore:
    return needTypes(callArgs(input).symId)
  var part = firstChild(decl)
  for i in 0 ..< 4:
    skip part
  var member = firstChild(part)
  var count = -1
  while member.hasMore:
    inc count
    skip member
  result = createTree()
  result.addIntLit count

proc twice(input: NifCursor): NifBuilder =
  let kept = genSym()
  result = createTree()
  result.withTree ExprX, input.info:
    result.withTree LetS, input.info:
      result.addSymDef kept, input.info
      result.addEmptyNode3 input.info
      result.addSubtree callArgs(input)
    result.withTree InfixX, input.info:
      result.addIdent "+"
      result.addSymUse kept, input.info
      result.addSymUse kept, input.info

proc once(input: NifCursor): NifBuilder =
  result = createTree()
  result.addSubtree forLoopBody(input)

let input = loadPluginInput()
if input.otherKind == ForcallU: saveTree once(input)
elif pluginName(input) == "twice": saveTree twice(input)
else: saveTree memberCount(input)
#### signer.nim
import plugins

proc signed(module: NifCursor): NifBuilder =
  var rest = module
  result = createTree()
  result.copyInto rest:
    while rest.hasMore:
      result.takeTree rest
    result.withTree CallS, module.info:
      result.addIdent "echo"
      result.addStrLit "signed"

saveTree signed(loadPluginInput())

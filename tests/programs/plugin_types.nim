# A type's plugin rewrites the module that uses the type. A template's plugin may wait for the instance.
import std/syncio

type Audited {.plugin: "auditor".} = object
  level: int

template itself[T](t: typedesc[T]): untyped {.plugin: "auditor".}

proc same[T](value: T): itself(T) = itself(T)(value)

var door = Audited(level: 2)
echo door.level, " ", same(7), " ", same("seven")
#### auditor.nim
import plugins

proc audited(module: NifCursor): NifBuilder =
  let name = symText(firstChild(loadTypeDefinitions()))
  result = createTree()
  result.withTree StmtsS, module.info:
    result.addSubtree module
    result.withTree CallS, module.info:
      result.addIdent "echo"
      result.addStrLit name.substr(0, 6)

proc answer(argument: NifCursor): NifBuilder =
  if argument.kind == Symbol and argument.symText[0] == 'T':
    return deferExpansion()
  result = createTree()
  result.addSubtree argument

let input = loadPluginInput()
if pluginName(input) == "itself": saveTree answer(callArgs(input))
else: saveTree audited(input)

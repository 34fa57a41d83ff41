## A bytecode machine with a variant object for values and an assembler made of templates.
import std/[syncio, assertions]

type
  Op {.pure.} = enum
    Push, Dup, Swap, Over, Drop, Add, Mul, Less, JumpIf, Print, Halt = 99
  Kind = enum kInt, kBool, kText
  Value = object
    case kind: Kind
    of kInt: i: int64
    of kBool: b: bool
    of kText: s: string
  Instr = object
    op: Op
    arg: Value
  Machine = object
    code: seq[Instr]
    stack: seq[Value]
    steps: uint32

converter toValue(i: int): Value = Value(kind: kInt, i: i)

func `$`(v: Value): string =
  case v.kind
  of kInt: $v.i
  of kBool: (if v.b: "yes" else: "no")
  of kText: '"' & v.s & '"'

proc put(m: var Machine; op: Op; arg = Value(kind: kBool, b: false)) =
  m.code.add Instr(op: op, arg: arg)

proc run(m: var Machine) =
  template binary(field, k, operator: untyped) {.untyped.} =
    let b = m.stack.pop
    let a = m.stack.pop
    assert a.kind == kInt and b.kind == kInt, "numbers wanted"
    m.stack.add Value(kind: k, field: operator(a.i, b.i))
  var pc = 0
  block running:
    while true:
      let ins = m.code[pc]
      inc pc
      m.steps += 1
      case ins.op
      of Op.Push: m.stack.add ins.arg
      of Op.Dup, Op.Over:
        let v = m.stack[m.stack.len - (if ins.op == Op.Dup: 1 else: 2)]
        m.stack.add v
      of Op.Swap:
        let (a, b) = (m.stack.pop, m.stack.pop)
        m.stack.add a
        m.stack.add b
      of Op.Drop: discard m.stack.pop
      of Op.Add: binary(i, kInt, `+`)
      of Op.Mul: binary(i, kInt, `*`)
      of Op.Less: binary(b, kBool, `<`)
      of Op.JumpIf:
        if m.stack.pop.b: pc = ins.arg.i.int
      of Op.Print: echo $m.stack[^1]
      of Op.Halt: break running

var vm = Machine()
vm.put Op.Push, 1
vm.put Op.Push, 3
for op in [Op.Mul, Op.Print, Op.Dup]: vm.put op
vm.put Op.Push, 100
vm.put Op.Less
vm.put Op.JumpIf, 1
vm.put Op.Push, Value(kind: kText, s: "done")
vm.put Op.Print
vm.put Op.Halt
vm.run
echo vm.steps, " steps"

type Node = ref object
  value: int

var calls = 0
proc log() = inc calls
proc risky() {.raises.} = raise Failure

proc mutability(limit: int) =
  limit = 2 # error E0400

func effects() =
  log() # error E0402

proc failures() =
  risky() # error E0403

proc nils(node: nil Node): int =
  node.value # error E0407

proc types(): int =
  let text: string = 1 # error E0200
  missing # error E0100

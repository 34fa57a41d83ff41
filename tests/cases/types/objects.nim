type
  Settings = object
    retries: int = 3
    verbose: bool
  Kind = enum leaf, branch
  Tree = object
    case kind: Kind
    of leaf: weight: int
    of branch: left, right: int

func size(tree: Tree): int =
  case tree.kind
  of leaf: tree.weight
  of branch: tree.left + tree.right

var settings = Settings(verbose: true)
settings.retries = size(Tree(kind: branch, left: 1, right: 2))
let blank = default(Settings)

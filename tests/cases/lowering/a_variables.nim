# Variables and constants
# Every declaration gets a symbol and a type. A top-level `let` or `var` becomes `glet` or `gvar`, and a constant is
# folded.

const limit = 6 * 7
let name = "Ada"
var count: uint8 = 1

# Hidden addresses and dereferences
# A `var` parameter is an address: the caller adds `haddr` and the callee `hderef`.

proc reset(counter: var int) = counter = 0
var hits = 3
reset hits

var v = 3
const c = v + 1 # error E0230
var a: array[v, int] # error E0230
when v > 2: # error E0230
  discard

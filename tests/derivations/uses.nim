import picking

template twice(value: int): int = value + value # explain 41

discard firstOf(@[1.5])
discard firstOf(@["a"]) # explain 9
discard twice(3 * 2) # explain 9 # explain 17
let next = proc (step: int): int = step # explain 36
#### picking.nim
proc firstOf*[T](all: seq[T]): T = all[0] # explain 39

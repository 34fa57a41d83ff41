proc wide(x: int,
    y: int): seq[Nope] = discard # error E0100
proc both(x: Nope): Nope = x # error E0100 # error E0100
let named = proc (x: int): int = missing + x # error E0100
proc apply(f: proc (x: int): int) = discard
apply(proc (x: string): int = 1) # error E0601

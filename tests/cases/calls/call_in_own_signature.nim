# differs: nimsem crashes
# A routine is no candidate in its own signature, but is one after it.
proc slots(x: float32): int = 1
proc slots(x: float; y: typeof(slots(1.0)) = 0): int = 2
discard slots(1.0)

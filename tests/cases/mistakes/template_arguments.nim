template twice(x: untyped): untyped = x + x # error E0601
template wrap(body: untyped) =
  body
let a = twice("s")
wrap:
  let q: int = "a" # error E0200
  missing(3) # error E0101
template bad(): int = nothing + 1 # error E0100
let b = bad()
let c = bad()

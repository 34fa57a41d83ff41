proc pick(first: bool): int =
  if first: 2 # error E0607

let ready = true
let one = if ready: 1 # error E0607
let fine = if ready: 1 else: 2
let word = if ready: 1 else: "x" # error E0600

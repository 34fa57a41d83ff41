let a: int = "3" # error E0200
let b: string = 3 # error E0200
let c: string = 'c' # error E0200
let d: char = "c" # error E0200
let e: int = 2.5 # error E0200
let f: bool = 1 # error E0200
let g: seq[int] = [1, 2] # error E0200
let h: uint8 = 300 # error E0202

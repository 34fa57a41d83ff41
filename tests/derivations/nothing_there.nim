type Point = object # explain 6
let total = 1 + 2 # explain 11 # explain 0

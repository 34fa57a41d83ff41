print("a") # error E0101
let a = True # error E0100
let b = null # error E0100
let c = None # error E0100
var s = "abc"
let n = s.size() # error E0101
let t = str(3) # error E0101
let u = int("3") # error E0605
let w = string(3) # error E0605

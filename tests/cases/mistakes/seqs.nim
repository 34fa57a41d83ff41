var s = @[1, 2]
s.add "x" # error E0601
s.append(3) # error E0101
let n = s.length # error E0300
let v = s["a"] # error E0601
s[0] = "b" # error E0601
var e = @[] # error E0608
let m = @[1, "a"] # error E0600
let k = 3
let z = k[0] # error E0601

let a = true
let n = 3
if a && a: discard # error E0101
if !a: discard # error E0101
if n: discard # error E0700
while "x": discard # error E0700
if a || n > 2: discard # error E0101
if a and n: discard # error E0601

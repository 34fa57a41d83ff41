proc a() =
  var s = @[1]
  block:
    let v = toOpenArray(s)
  s.add 1
proc b() =
  var s = @[1]
  let v = toOpenArray(s)
  s = @[2] # error E0404
proc c(s: seq[int]): openArray[int] =
  result = toOpenArray(s)
proc d(): openArray[int] =
  let s = @[1]
  return toOpenArray(s) # error E0404

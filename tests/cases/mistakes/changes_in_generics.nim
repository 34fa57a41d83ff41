proc reset[T](x: T, y: T) =
  x = y # error E0400
template setTo(a, b: untyped) =
  a = b # error E0400
let k = 1
setTo(k, 2)
reset(1, 2)
reset("a", "b")
swap(k, k) # error E0101

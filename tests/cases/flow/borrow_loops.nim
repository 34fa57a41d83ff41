type Bag = object
  a, b: seq[int]
proc a() =
  var s = @[1]
  for x in s:
    s.add 2 # error E0404
  s.add 3
proc b() =
  var bag = Bag(a: @[1], b: @[2])
  for x in bag.a:
    bag.b.add 1
  for x in bag.a:
    bag = Bag(a: @[], b: @[]) # error E0404
proc c() =
  var s = @[1]
  for x in s: discard x
  for i in 0 ..< s.len: s.add 1
proc d() =
  var s = @[1]
  for i, x in pairs(s):
    s[0] = 1 # error E0404

template same(x: untyped): untyped = x
func twin(x: int): int = x

proc throughCall() =
  var count = 0
  twin(count) = 3 # error E0400

proc throughTemplate() =
  let limit = 2
  same(limit) = 4 # error E0400

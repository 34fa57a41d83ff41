const
  size = 4 * 8 + 1
  ratio = 1.5 * 2.0
  title = "report"
  wide = size > 32

let
  small = 200'u8
  letter = 'x'
  single = 0.5'f32
  widened: int64 = 3'i32
var
  left, right: int
  flags: set[char] = {}

proc local(): int =
  const step = size div 2
  var total = step
  let (first, second) = (total, "two")
  total += first + second.len
  total

type Link = ref object
  value: int
  next: nil Link

func length(head: Link): int =
  result = 1
  let rest = head.next
  if rest != nil:
    result += length(rest)

var number = 1
let place = addr number
place[] = length(Link(value: 1, next: nil))

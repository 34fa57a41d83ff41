{.feature: "lenientnils".}
{.feature: "untyped".}
## Long arithmetic in the manner of Nim 2: a converter, unconstrained generics and plain nil.
import std/syncio

const Base = 10_000

type
  Big = object
    limbs: seq[int32]
  Link[T] = ref object
    item: T
    next: Link[T]

converter toBig(n: int): Big =
  result = Big(limbs: @[])
  var rest = n
  while rest > 0:
    result.limbs.add int32(rest mod Base)
    rest = rest div Base

func limb(b: Big; i: int): int = (if i < b.limbs.len: b.limbs[i].int else: 0)

func `+`(a, b: Big): Big =
  result = Big()
  var carry, i = 0
  while i < max(a.limbs.len, b.limbs.len) or carry > 0:
    carry += a.limb(i) + b.limb(i)
    result.limbs.add int32(carry mod Base)
    carry = carry div Base
    inc i

func `$`(b: Big): string =
  result = $b.limb(max(b.limbs.high, 0))
  for i in countdown(b.limbs.high - 1, 0):
    result &= ($(Base + b.limb(i))).substr(1)

proc fibonacci[T](n: int; first: T): Link[T] =
  result = Link[T](item: first, next: Link[T](item: first))
  for _ in 3..n:
    result = Link[T](item: result.item + result.next.item, next: result)

iterator items[T](list: Link[T]): T =
  var at = list
  while at != nil:
    yield at.item
    at = at.next

proc total[T](list: Link[T]): T =
  result = default(T)
  for x in list: result = result + x

template show(value) =
  echo astToStr(value), " = ", $value

let one: Big = 1
let long = fibonacci(150, one)
show long.item
show total(long) + 1
show fibonacci(10, 1).total
show fibonacci(5, 0.5).total

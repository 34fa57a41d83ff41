type
  `enum` = enum `if`, `of`, `end`
  `object` = object of `RootObj`
    `type`: `enum`
  Pair = (`enum`, `object`)
  Make = proc (): `object`
  Box[A, B] = object

const `first` = 1
var row: array[`first`..2, `enum`] = [`first`: `if`, 2: `of`]
var box = Box[`enum`, `object`]()

proc f(e: `enum`): `enum` =
  let some = {`if`, `of`..`end`}
  let o = `object`(`type`: e)
  case e
  of `if`, `of`: result = cast[`enum`](2)
  of `end`: result = o.`type`

proc g[A, B]() = discard
g[`enum`, `object`]()

type
  Box[T] = object
    item: T
  Both[T] = object
    boxed: Box[T]
    plain: T

let box = Box[int](item: 1)
let both = Both(boxed: box, plain: 2)

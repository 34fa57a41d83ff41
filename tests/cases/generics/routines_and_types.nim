type
  Pair[A, B] = object
    first: A
    second: B
  Box[T] = ref object
    content: T

func swapped[A, B](pair: Pair[A, B]): Pair[B, A] = Pair[B, A](first: pair.second, second: pair.first)
func boxed[T](content: T): Box[T] = Box[T](content: content)
func twice[T: SomeNumber](value: T): T = value + value

let pair = swapped(Pair[int, bool](first: twice(1), second: true))
let box = boxed[float](twice(0.5))

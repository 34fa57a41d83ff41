type
  Maybe[T] = object
    case
    of Nothing: discard
    of Just:
      value: T
  Term = ref object
    case
    of Number:
      number: int
    of Sum, Product:
      left, right: Term

func orElse[T](maybe: Maybe[T]; fallback: T): T =
  case maybe
  of Just(value): result = value
  of Nothing(): result = fallback

func evaluate(term: Term): int =
  case term
  of Number(number): result = number
  of Sum(left, right): result = evaluate(left) + evaluate(right)
  of Product(left, right): result = evaluate(left) * evaluate(right)

let inferred = Just(value: 3)
let term: Term = Number(number: orElse(inferred, 0))

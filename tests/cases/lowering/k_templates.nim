# Templates
# A call is replaced by the template's body, with the arguments in place of the parameters.

template square(value: int): int = value * value
let nine = square(3)

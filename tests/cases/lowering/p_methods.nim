# Inheritance and methods
# A type lists its methods in its pragmas, and a value passed as its base type is wrapped in `baseobj`.

type
  Animal {.inheritable.} = object
  Bird = object of Animal

method legs(animal: Animal): int {.base.} = 4
method legs(bird: Bird): int = 2
let count = legs(Bird())

# Generics
# The generic is checked once on its own. Each set of arguments adds an instance at the end of the module.

func same[T](value: T): T = value
let one = same(1)

# options: --compat

func count(values: varargs[int]): int = values.len

let three = count(1, 2, 3)

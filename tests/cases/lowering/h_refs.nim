# References
# `ref object` splits into the object and a `ref` to it. The constructor is `newobj`, and a field access `ddot`.

type Cell = ref object
  value: int

let cell = Cell(value: 1)
let value = cell.value

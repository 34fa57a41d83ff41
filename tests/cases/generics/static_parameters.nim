type Vector[N: static[int]; T] = object
  cells: array[N, T]

func size[N: static[int]; T](vector: Vector[N, T]): int = N

let vector = Vector[2, int](cells: [1, 2])
let two = size(vector)

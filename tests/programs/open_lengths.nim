# differs: nimsem rejects it

## Arrays whose length is computed from a static parameter.
import std/syncio

template twice(n: int): int = n * 2

type Buffers[N: static[int]; T] = object
  plain: array[N, T]
  half: array[N div 2 + 1, T]
  square: array[1..N, array[N * N, T]]
  paired: (array[twice(N), T], int)

proc empty[N: static[int]; T](): Buffers[N, T] = default(Buffers[N, T])

proc withSum[N: static[int]](a: array[N, int]): array[N + 1, int] =
  result = default(array[N + 1, int])
  for i in a.low..a.high:
    result[i] = a[i]
    result[result.high] += a[i]

let b = empty[3, string]()
echo b.plain.len, " ", b.half.len, " ", b.square[1].len, " ", b.paired[0].len
for x in withSum([4, 5]): echo x

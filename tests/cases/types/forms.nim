type
  Digit = range[0 .. 9]
  Row = array[3, int]
  Grid = array[1 .. 2, Row]
  Pair = tuple[name: string, rank: int]
  Letters = set[char]
  Callback = proc (value: int): bool
  Buffer = ptr UncheckedArray[uint8]

func corner(grid: Grid): int = grid[2][0]
func rankOf(pair: Pair): int = pair.rank + pair[1]
func first(buffer: Buffer): uint8 = buffer[0]
proc apply(callback: Callback): bool = callback(1)

let vowels: Letters = {'a', 'e', 'x' .. 'z'}
let hasE = 'e' in vowels
let seven: Digit = 7

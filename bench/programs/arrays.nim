## Tight loops over seqs: a sieve, a heap sort, and an edit distance.
import std/syncio

proc countPrimes(limit: int): int =
  var isComposite = newSeq[bool](limit + 1)
  result = 0
  for n in 2 .. limit:
    if not isComposite[n]:
      inc result
      var multiple = n * n
      while multiple <= limit:
        isComposite[multiple] = true
        multiple += n

proc siftDown(heap: var seq[int]; start, count: int) =
  var root = start
  while root * 2 + 1 < count:
    var child = root * 2 + 1
    if child + 1 < count and heap[child] < heap[child + 1]: inc child
    if heap[root] >= heap[child]: return
    let parent = heap[root]
    let larger = heap[child]
    heap[root] = larger
    heap[child] = parent
    root = child

proc sortedMedian(count: int): int =
  var numbers: seq[int] = @[]
  var state = 1
  for _ in 0 ..< count:
    state = (state * 48271) mod 2147483647
    numbers.add state
  let middle = count div 2
  for start in countdown(middle - 1, 0):
    siftDown(numbers, start, count)
  for last in countdown(count - 1, 1):
    let top = numbers[0]
    let bottom = numbers[last]
    numbers[0] = bottom
    numbers[last] = top
    siftDown(numbers, 0, last)
  numbers[middle]

proc distance(a, b: string): int =
  var row = newSeq[int](b.len + 1)
  for j in 0 .. b.len: row[j] = j
  for i in 1 .. a.len:
    var diagonal = row[0]
    row[0] = i
    for j in 1 .. b.len:
      let replaced = diagonal + (if a[i - 1] == b[j - 1]: 0 else: 1)
      diagonal = row[j]
      row[j] = min(replaced, min(row[j], row[j - 1]) + 1)
  row[b.len]

proc letters(count, step: int): string =
  result = ""
  for i in 0 ..< count:
    result.add char(ord('a') + (i * i div step) mod 7)

echo countPrimes(10_000_000)
echo sortedMedian(400_000)
echo distance(letters(3000, 3), letters(3000, 5))

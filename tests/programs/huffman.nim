## Huffman coding with a linked priority list and a packed bit stream.
import std/[syncio, assertions]

type
  Tree {.acyclic.} = ref object
    weight: int
    symbol: char
    zero, one, next: nil Tree
  Bits = object
    bytes: seq[byte]
    len: int
  Codes = array[' '..'~', string]

proc add(b: var Bits; bit: bool) =
  if b.len mod 8 == 0: b.bytes.add 0
  if bit: b.bytes[b.bytes.high] = b.bytes[^1] or byte(1 shl (b.len and 7))
  inc b.len

iterator items(b: Bits): bool =
  for i in 0 ..< b.len:
    yield (b.bytes[i shr 3].int shr (i and 7) and 1) == 1

proc inserted(list: nil Tree; t: Tree): Tree =
  if list != nil and list.weight <= t.weight:
    list.next = inserted(list.next, t)
    return list
  t.next = list
  t

proc merged(list: Tree): Tree =
  let second = list.next
  if second == nil: return list
  merged inserted(second.next, Tree(weight: list.weight + second.weight, zero: list, one: second))

proc build(text: string): nil Tree =
  var counts = default(array[' '..'~', int])
  for c in text: counts[c] += 1
  var list: nil Tree = nil
  for c in ' '..'~':
    if counts[c] > 0: list = list.inserted Tree(weight: counts[c], symbol: c)
  result = nil
  if list != nil: result = merged(list)

proc collect(t: nil Tree; path: string; codes: var Codes) =
  if t == nil: return
  if t.zero == nil: codes[t.symbol] = path
  collect(t.zero, path & '0', codes)
  collect(t.one, path & '1', codes)

proc decode(root: Tree; bits: Bits): string =
  result = ""
  var at = root
  for bit in bits:
    let child = if bit: at.one else: at.zero
    if child != nil: at = child
    if at.zero == nil:
      result.add at.symbol
      at = root

proc main(text: string) =
  let root = build(text)
  if root == nil: quit "nothing to code"
  var codes = default(Codes)
  collect(root, "", codes)
  var bits = Bits()
  for c in text:
    for digit in codes[c]: bits.add digit == '1'
  assert root.decode(bits) == text
  echo text.len, " bytes in ", bits.bytes.len, "; s is ", codes['s']

main "she sells sea shells by the sea shore"

type Colour = enum red, green, blue

proc comparisons(count: int; size: uint8; name: string; ready: bool; list: seq[int]) =
  discard count != count # warning E0205
  discard (list.len) > list.len # warning E0205
  discard list[0] >= list[0] # warning E0205
  discard name == name # warning E0205
  discard size >= 0 # warning E0206
  discard 0 > size # warning E0206
  discard size != 256 # warning E0219
  discard count mod 4 >= 4 # warning E0220
  discard false != ready # warning E0218

proc operators(count: int; size: uint8; ready, done: bool) =
  discard ready or done or ready # warning E0212
  discard count xor count # warning E0212
  discard 0 + count # warning E0213
  discard ready and true # warning E0213
  discard not (not ready) # warning E0215
  discard count mod 0 # warning E0204
  discard size shr 8 # warning E0209
  discard {'a' .. 'f', 'c'} # warning E0223
  discard Colour(3) # warning E0202

proc assignments(count: var int; name: var string; row: var array[1 .. 3, int]) =
  row[1] = row[1] # warning E0211
  count.inc(0) # warning E0214
  name &= "" # warning E0217
  row[0] = count # warning E0210
  discard name[name.len] # warning E0203

proc branches[T](count: int; unused: T): int =
  for step in countdown(1, 5): discard # warning E0207
  if 1 > 2: discard # warning E0221
  if count > 0: return 1
  else: return 2
  discard count # warning E0900

discard branches(1, 'a') + branches(1, true)

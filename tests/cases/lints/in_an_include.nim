include helper
#### include helper.nim
func scaled(count: int): int = count * 1 # warning E0213

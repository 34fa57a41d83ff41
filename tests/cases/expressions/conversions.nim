let small = 100'i8
let wide = int64(small)
let real = float(wide)
let code = uint8('a')
let bits = cast[uint64](real)
let text: cstring = "literal"
let bytes = sizeof(int32) + sizeof(array[3, uint16])

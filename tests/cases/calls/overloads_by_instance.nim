# Enough overloads to be sorted by the instance that they take.

type
  Box[T] = object of RootObj
  Crate = object of Box[array[7, int]]
  Other[T] = object

proc pick(box: Box[array[7, int]]) = discard
proc pick(other: Other[array[1, int]]) {.importc.}
proc pick(other: Other[array[2, int]]) {.importc.}
proc pick(other: Other[array[3, int]]) {.importc.}
proc pick(other: Other[int]; pad: array[1, int]) {.importc.}
proc pick(other: Other[int]; pad: array[2, int]) {.importc.}
proc pick(other: Other[int]; pad: array[3, int]) {.importc.}
proc pick(other: Other[int]; pad: array[4, int]) {.importc.}
proc pick(other: Other[int]; pad: array[5, int]) {.importc.}
proc pick(other: Other[int]; pad: array[6, int]) {.importc.}
proc pick(other: Other[int]; pad: array[7, int]) {.importc.}
proc pick(other: Other[int]; pad: array[8, int]) {.importc.}
proc pick(other: Other[int]; pad: array[9, int]) {.importc.}
proc pick(other: Other[int]; pad: array[10, int]) {.importc.}
proc pick(other: Other[int]; pad: array[11, int]) {.importc.}
proc pick(other: Other[int]; pad: array[12, int]) {.importc.}
proc pick(other: Other[int]; pad: array[13, int]) {.importc.}
proc pick(other: Other[int]; pad: array[14, int]) {.importc.}
proc pick(other: Other[int]; pad: array[15, int]) {.importc.}
proc pick(other: Other[int]; pad: array[16, int]) {.importc.}
proc pick(other: Other[int]; pad: array[17, int]) {.importc.}
proc pick(other: Other[int]; pad: array[18, int]) {.importc.}
proc pick(other: Other[int]; pad: array[19, int]) {.importc.}
proc pick(other: Other[int]; pad: array[20, int]) {.importc.}
proc pick(other: Other[int]; pad: array[21, int]) {.importc.}
proc pick(other: Other[int]; pad: array[22, int]) {.importc.}
proc pick(other: Other[int]; pad: array[23, int]) {.importc.}
proc pick(other: Other[int]; pad: array[24, int]) {.importc.}
proc pick(other: Other[int]; pad: array[25, int]) {.importc.}
proc pick(other: Other[int]; pad: array[26, int]) {.importc.}
proc pick(other: Other[int]; pad: array[27, int]) {.importc.}
proc pick(other: Other[int]; pad: array[28, int]) {.importc.}
proc pick(other: Other[int]; pad: array[29, int]) {.importc.}
proc pick(other: Other[int]; pad: array[30, int]) {.importc.}
proc pick(other: Other[int]; pad: array[31, int]) {.importc.}
proc pick(other: Other[int]; pad: array[32, int]) {.importc.}
proc pick(other: Other[int]; pad: array[33, int]) {.importc.}
proc pick(other: Other[int]; pad: array[34, int]) {.importc.}
proc pick(other: Other[int]; pad: array[35, int]) {.importc.}
proc pick(other: Other[int]; pad: array[36, int]) {.importc.}
proc pick(other: Other[int]; pad: array[37, int]) {.importc.}
proc pick(other: Other[int]; pad: array[38, int]) {.importc.}
proc pick(other: Other[int]; pad: array[39, int]) {.importc.}
proc pick(other: Other[int]; pad: array[40, int]) {.importc.}
proc pick(other: Other[int]; pad: array[41, int]) {.importc.}
proc pick(other: Other[int]; pad: array[42, int]) {.importc.}
proc pick(other: Other[int]; pad: array[43, int]) {.importc.}
proc pick(other: Other[int]; pad: array[44, int]) {.importc.}
proc pick(other: Other[int]; pad: array[45, int]) {.importc.}
proc pick(other: Other[int]; pad: array[46, int]) {.importc.}
proc pick(other: Other[int]; pad: array[47, int]) {.importc.}
proc pick(other: Other[int]; pad: array[48, int]) {.importc.}
proc pick(other: Other[int]; pad: array[49, int]) {.importc.}
proc pick(other: Other[int]; pad: array[50, int]) {.importc.}
proc pick(other: Other[int]; pad: array[51, int]) {.importc.}
proc pick(other: Other[int]; pad: array[52, int]) {.importc.}
proc pick(other: Other[int]; pad: array[53, int]) {.importc.}
proc pick(other: Other[int]; pad: array[54, int]) {.importc.}
proc pick(other: Other[int]; pad: array[55, int]) {.importc.}
proc pick(other: Other[int]; pad: array[56, int]) {.importc.}
proc pick(other: Other[int]; pad: array[57, int]) {.importc.}
proc pick(other: Other[int]; pad: array[58, int]) {.importc.}
proc pick(other: Other[int]; pad: array[59, int]) {.importc.}
proc pick(other: Other[int]; pad: array[60, int]) {.importc.}
proc pick(other: Other[int]; pad: array[61, int]) {.importc.}
proc pick(other: Other[int]; pad: array[62, int]) {.importc.}
proc pick(other: Other[int]; pad: array[63, int]) {.importc.}
proc pick(other: Other[int]; pad: array[64, int]) {.importc.}
proc pick(other: Other[int]; pad: array[65, int]) {.importc.}
proc pick(other: Other[int]; pad: array[66, int]) {.importc.}
proc pick(other: Other[int]; pad: array[67, int]) {.importc.}
proc pick(other: Other[int]; pad: array[68, int]) {.importc.}
proc pick(other: Other[int]; pad: array[69, int]) {.importc.}
proc pick(other: Other[int]; pad: array[70, int]) {.importc.}
proc pick(other: Other[int]; pad: array[71, int]) {.importc.}
proc pick(other: Other[int]; pad: array[72, int]) {.importc.}
proc pick(other: Other[int]; pad: array[73, int]) {.importc.}
proc pick(other: Other[int]; pad: array[74, int]) {.importc.}
proc pick(other: Other[int]; pad: array[75, int]) {.importc.}
proc pick(other: Other[int]; pad: array[76, int]) {.importc.}
proc pick(other: Other[int]; pad: array[77, int]) {.importc.}
proc pick(other: Other[int]; pad: array[78, int]) {.importc.}
proc pick(other: Other[int]; pad: array[79, int]) {.importc.}
proc pick(other: Other[int]; pad: array[80, int]) {.importc.}
proc pick(other: Other[int]; pad: array[81, int]) {.importc.}
proc pick(other: Other[int]; pad: array[82, int]) {.importc.}
proc pick(other: Other[int]; pad: array[83, int]) {.importc.}
proc pick(other: Other[int]; pad: array[84, int]) {.importc.}
proc pick(other: Other[int]; pad: array[85, int]) {.importc.}
proc pick(other: Other[int]; pad: array[86, int]) {.importc.}
proc pick(other: Other[int]; pad: array[87, int]) {.importc.}
proc pick(other: Other[int]; pad: array[88, int]) {.importc.}
proc pick(other: Other[int]; pad: array[89, int]) {.importc.}
proc pick(other: Other[int]; pad: array[90, int]) {.importc.}
proc pick(other: Other[int]; pad: array[91, int]) {.importc.}
proc pick(other: Other[int]; pad: array[92, int]) {.importc.}
proc pick(other: Other[int]; pad: array[93, int]) {.importc.}
proc pick(other: Other[int]; pad: array[94, int]) {.importc.}
proc pick(other: Other[int]; pad: array[95, int]) {.importc.}
proc pick(other: Other[int]; pad: array[96, int]) {.importc.}
proc pick(other: Other[int]; pad: array[97, int]) {.importc.}
proc pick(other: Other[int]; pad: array[98, int]) {.importc.}
proc pick(other: Other[int]; pad: array[99, int]) {.importc.}
proc pick(other: Other[int]; pad: array[100, int]) {.importc.}
proc pick(other: Other[int]; pad: array[101, int]) {.importc.}
proc pick(other: Other[int]; pad: array[102, int]) {.importc.}
proc pick(other: Other[int]; pad: array[103, int]) {.importc.}
proc pick(other: Other[int]; pad: array[104, int]) {.importc.}
proc pick(other: Other[int]; pad: array[105, int]) {.importc.}
proc pick(other: Other[int]; pad: array[106, int]) {.importc.}
proc pick(other: Other[int]; pad: array[107, int]) {.importc.}
proc pick(other: Other[int]; pad: array[108, int]) {.importc.}
proc pick(other: Other[int]; pad: array[109, int]) {.importc.}
proc pick(other: Other[int]; pad: array[110, int]) {.importc.}
proc pick(other: Other[int]; pad: array[111, int]) {.importc.}
proc pick(other: Other[int]; pad: array[112, int]) {.importc.}
proc pick(other: Other[int]; pad: array[113, int]) {.importc.}
proc pick(other: Other[int]; pad: array[114, int]) {.importc.}
proc pick(other: Other[int]; pad: array[115, int]) {.importc.}
proc pick(other: Other[int]; pad: array[116, int]) {.importc.}
proc pick(other: Other[int]; pad: array[117, int]) {.importc.}
proc pick(other: Other[int]; pad: array[118, int]) {.importc.}
proc pick(other: Other[int]; pad: array[119, int]) {.importc.}
proc pick(other: Other[int]; pad: array[120, int]) {.importc.}
proc pick(other: Other[int]; pad: array[121, int]) {.importc.}
proc pick(other: Other[int]; pad: array[122, int]) {.importc.}
proc pick(other: Other[int]; pad: array[123, int]) {.importc.}
proc pick(other: Other[int]; pad: array[124, int]) {.importc.}
proc pick(other: Other[int]; pad: array[125, int]) {.importc.}
proc pick[T](other: Other[T]) = discard
proc pick(other: ptr Other[char]) = discard
proc pick(list: seq[char]) = discard

var chars = Other[char]()
pick Other[array[2, int]]()
pick Other[int](), [1, 2]
pick chars
pick(addr chars)
pick Crate()
pick(@[])

{.feature: "ignoreStyle".}

import shapes

proc area_of(side: char): int = 3
proc areaOF(side: bool): int = 4

# The spellings are listed in the order in which this file first has them.
template measured(value: untyped): int {.untyped.} = a_rea_of(value)

let total = area_of(1) + area_OF('a') + areaof(true)
let first_letter_counts = shapes.Total_Count - totalCount
#### shapes.nim
const
  total_count* = 6
  TotalCount* = 7

proc areaOf*(side: int): int = 1

import std/[syncio, tables, hashes]

type Cell = ref object
  row, col: int

var sheet = initTable[Cell, string]()
sheet[Cell(row: 1, col: 2)] = "total" # error E0609
echo sheet.len

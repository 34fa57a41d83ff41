type Column = object
  width: int

using
  column: Column
  text: string

func padding(column; text): int = column.width - text.len

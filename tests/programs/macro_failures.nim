import std/macros

macro misspelt(): untyped = newCall("nowhere")
macro unsound(x: untyped): untyped = undeclared(x)
macro picky(x: untyped): untyped =
  expectKind(x, nnkStrLit)
  result = x

proc use() =
  discard picky("fine")
  misspelt() # error E0101
  unsound(1) # error E1002
  discard picky(1) # error E1002

import std/syncio
proc sum(xs: varargs[int]): int =
  result = 0
  for x in xs: result += x
proc cat(sep: string; xs: varargs[string, `$`]): int = xs.len
proc mid(xs: varargs[int]; last: string): int = xs.len
echo sum(), sum(1), sum(1, 2'i8), cat("", 1, "a", true), mid(1, 2, "x"), mid("x")

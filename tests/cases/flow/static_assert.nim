proc a(x: int) =
  if x < 3:
    {.assert: x < 4.}
proc b(x: int) =
  {.assume: x <= 3.}
  {.assert: x < 4.}
proc c(x: int) =
  {.assert: x < 4.} # error E0408

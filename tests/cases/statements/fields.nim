import std/syncio

type Reading = object
  place: string
  degrees: float

proc dump(reading: Reading) =
  for name, value in fieldPairs(reading):
    echo name, value
  for member in fields((1, true)):
    show member

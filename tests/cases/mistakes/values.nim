type
  Unit = enum gram, kilo
  Parcel = object
    weight: int
    unit: Unit

func average(total, count: int): float =
  total div count # error E0600

proc weigh(parcel: Parcel) =
  let label = "weight: " & parcel.weight # error E0601
  let other = Parcel(wieght: 1) # error E0300
  let unit: Unit = "gram" # error E0200
  let sizes: array[3, int] = [1, 2] # error E0200
  if parcel.unit == Unit.kilos: discard # error E0300
  while parcel.weight: discard # error E0700

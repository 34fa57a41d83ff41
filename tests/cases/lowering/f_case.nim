# Enums and `case`
# Members carry their ordinal and their text, and an enum gets a generated `$`.

type Light = enum stop, go

func wait(light: Light): int =
  case light
  of stop: 30
  of go: 0

# Calls
# A call names the overload that won. Method syntax becomes a plain call, named arguments take their places, and
# defaults are filled in.

func scale(value: int; by = 2; plus = 0): int = value * by + plus
let scaled = 4.scale(plus = 1)

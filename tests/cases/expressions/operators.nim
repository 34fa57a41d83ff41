func mix(a, b: int; bits: uint32; scale: float): float =
  let whole = (a + b) * (a - b) div 3 mod 7
  let mask = (bits shl 2) xor (not bits) and 0xFF'u32
  if a >= b and not (a == 0) or whole != 1: float(whole) / scale
  else: -float(mask)

# Tuples
# Unpacking declares a temporary and reads each member from it.

let (quotient, remainder) = (7 div 2, 7 mod 2)

# Control flow
# `when` leaves only the branch that was chosen. `if` and `while` keep their shape, and `>` is a template over `<`.

var left = 3
while left > 0:
  when defined(fast): left = 0
  else: left = left - 1

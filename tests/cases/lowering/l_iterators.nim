# Iterators
# A `for` loop keeps its call and gains typed loop variables. A later stage inlines it.

iterator twice(value: int): int =
  yield value
  yield value

for number in twice(5): discard number

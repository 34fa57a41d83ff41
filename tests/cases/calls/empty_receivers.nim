proc total(numbers: seq[int]): int = 0
proc first(numbers: openArray[int]; fallback: int): int = fallback
proc letters(all: set[char]): int = 0

discard @[].total() + [].first(1) + {}.letters()

# differs: nimsem has no such option
# options: --macros:off
func one(): int = 1
const Folded = 1 + 2
const Computed = one() # error E1001

# differs: nimsem cannot build a program with the prelude
# Running `late` checks its body early, yet its local is numbered after that of `early`, and `same[char]` comes first.
func same[T](value: T): T = value

func early(): char =
  let kept = same('a')
  kept

func late(): int =
  let kept = same(1)
  kept

const Value = late()

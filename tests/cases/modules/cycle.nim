import pong {.cyclic.}

proc ping*(count: int): int =
  if count == 0: 0 else: answer(count - 1)
#### cyclic pong.nim
import cycle {.cyclic.}

proc answer*(count: int): int = ping(count) + 1

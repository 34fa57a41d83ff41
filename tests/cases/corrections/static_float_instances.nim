# differs: nimsem makes one instance of the two

import std/syncio
type Scale[F: static[float]] = object
  v: float
proc factor[F: static[float]](s: Scale[F]): float = F
echo factor(Scale[1.0](v: 0.0)), " ", factor(Scale[2.0](v: 0.0))

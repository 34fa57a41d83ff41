# differs: nimsem rejects it

import std/syncio
type
  Route = ref object
    case
    of Stop:
      minutes: int
    of Leg:
      rest: Route

proc follow(r: Route) = discard

follow(Leg(rest: Stop(minutes: 3)))
echo "followed"

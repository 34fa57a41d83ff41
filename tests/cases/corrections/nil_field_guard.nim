# differs: nimsem rejects it

import std/syncio
type
  Wagon = ref object
    load: int
    behind: nil Wagon

proc secondLoad(head: Wagon): int =
  result = 0
  if head.behind != nil:
    result = head.behind.load

echo secondLoad(Wagon(load: 1, behind: Wagon(load: 7, behind: nil)))

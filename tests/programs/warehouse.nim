## Orders against a store in another module, with a setter, an injecting template and an include.
import std/[syncio, tables]
import deps/stock
include deps/report_part

type Order = tuple[sku: Sku, amount: int]

proc fulfil(s: var Store; order: Order) {.raises.} =
  let (sku, amount) = order
  s.change sku:
    if it.count < amount: raise RangeError
    it.count = it.count - amount

func explain(e: ErrorCode): string =
  case e
  of KeyError: "unknown"
  of RangeError: "short"
  else: "failed"

proc verdict(s: var Store; order: Order): string =
  try:
    s.fulfil order
    result = "sent"
  except ErrorCode as e:
    result = explain e

proc main() =
  var store = initStore()
  let deliveries = [("a1", "bolt", piece, 40), ("b2", "sand", Unit.kilo, 7)]
  for delivery in deliveries:
    let (sku, name, unit, n) = delivery
    var item = Item(name: name, unit: unit)
    item.count = n
    store.list Sku(sku), item
  let orders: array[3, Order] = [(Sku"a1", 15), (Sku"b2", 9), (Sku"zz", 1)]
  for number, order in orders:
    echo number, " ", store.verdict(order)
  report store

main()

#### deps/stock.nim
import std/tables

type
  Sku* = distinct string
  Unit* = enum piece, kilo
  Item* = object
    name*: string
    unit*: Unit
    count: int
  Store* = object
    shelves: Table[string, Item]

proc initStore*(): Store = Store(shelves: initTable[string, Item]())
func count*(i: Item): int = i.count
proc `count=`*(i: var Item; n: int) = i.count = max(n, 0)
proc list*(s: var Store; sku: Sku; item: sink Item) = s.shelves[sku.string] = item

template change*(s: var Store; sku: Sku; body: untyped) {.untyped.} =
  if not s.shelves.hasKey(string(sku)): raise KeyError
  var it {.inject.} = s.shelves.getOrDefault(string(sku))
  body
  s.shelves[string(sku)] = it

iterator items*(s: Store): Item =
  for item in s.shelves.values: yield item

#### include deps/report_part.nim
proc report(s: Store) =
  for item in s:
    echo item.name, ": ", item.count, " ", item.unit

import shop
import units as u
from tools import half
import tools except hidden

let cost = shop.price(Item(weight: u.kilo)) + half(gram)
#### units.nim
const
  gram* = 1
  kilo* = 1000
#### tools.nim
func half*(number: int): int = number div 2
func hidden*(): int = 0
#### shop.nim
import units
export gram

type Item* = object
  weight*: int
  margin: int

func price*(item: Item): int = item.weight + item.margin

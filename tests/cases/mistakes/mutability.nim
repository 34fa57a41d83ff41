type Cart = object
  total: int
  items: seq[int]

proc charge(cart: Cart) =
  cart.total = 1 # error E0400

proc fill() =
  let cart = Cart()
  cart.items.add 1 # error E0401
  for step in 0 .. 3:
    step = 2 # warning E0400

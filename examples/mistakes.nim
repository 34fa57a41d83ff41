import std/syncio

type
  Status = enum placed, paid, shipped
  Order = object
    quantity: int
    status: Status

proc describe(order: Order) =
  echo order.quantty # error E0300
  case order.status # error E0500
  of placed: echo "waiting"

proc restock(order: Order) =
  let count = order.quantity
  count = count + 10 # error E0400
  if count != count: # warning E0205
    echo "changed"

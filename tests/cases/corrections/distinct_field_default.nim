# differs: nimsem rejects it

import std/syncio
type
  Cents = distinct int
  Account = object
    overdraft: Cents = Cents(500)
let a = Account()
echo int(a.overdraft)

# differs: nimsem accepts it

import std/syncio
type User = ref object
  name: string
proc findUser(users: seq[User]; name: string): User =
  for u in users:
    if u.name == name: return u
  return nil # error E0407
echo findUser(@[User(name: "kim")], "lee").name

# differs: nimsem gives no located error

type
  Doll = object
    size: int
    inner: Doll # error E0803

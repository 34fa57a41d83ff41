# differs: nimsem gives no located error

type Knot = ref object of Knot # error E0803

proc tie(k: Knot) = discard

# options: --warning:E0213:off
# differs: nimsem has no such option

proc scale(count: var int) =
  count = count * 1
  count += 0 # warning E0214

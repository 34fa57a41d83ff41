type Invoice = object
  total: int

proc report(invoice: Invoice; discount: int): int =
  result = invoice.totl # error E0300
  result = discont # error E0100
  result = reprot(invoice, 1) # error E0101
  result = nothingLikeIt # error E0100

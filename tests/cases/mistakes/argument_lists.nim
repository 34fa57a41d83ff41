proc area(w, h: int): int = w * h
discard area(1) # error E0201
discard area(1, 2, 3) # error E0603
discard area(1, "2") # error E0601
discard area(w = 1, hh = 2) # error E0604
discard area(1, w = 2) # error E0604
let z: int = area # error E0200

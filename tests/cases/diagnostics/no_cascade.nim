func area(width, height: int): int = width * height

let floor = area(3) # error E0201
let doubled = floor * 2
let unknown = absent # error E0100
if unknown.size > doubled: discard unknown

proc fast() {.inlin.} = discard # error E0804
fast()
var total {.threadvra.}: int # error E0804

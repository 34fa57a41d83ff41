type
  Handle = object
    id: int
  Owner = object
    handle: Handle

var open = 0

proc `=destroy`(handle: Handle) = dec open
proc `=wasMoved`(handle: var Handle) = handle.id = 0
proc `=copy`(target: var Handle; handle: Handle) {.error.}

proc keep(handle: sink Handle): Owner = Owner(handle: ensureMove handle)

# differs: nimsem folds a converted infinity to NaN
const Endless {.magic: "Inf".}: float64 = 0.0
const narrow = float32(Endless)
const wide = float64(Endless)
var copy: float32 = narrow

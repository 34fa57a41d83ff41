include parts/limits

let room = capacity - 1
#### include parts/limits.nim
const capacity = 16

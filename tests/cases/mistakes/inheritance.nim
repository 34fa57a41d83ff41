type
  A = object
    x: int
  B = object of A # error E0802
    y: int
  C = ref object of RootObj
  D = ref object of C
    z: int
let c: C = D(z: 1)
let z = c.z # error E0300
let d: D = c # error E0200

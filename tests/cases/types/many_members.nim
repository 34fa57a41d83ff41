# Lists of members that are long enough to be indexed.

type
  Kind = enum
    k0, k1, k2, k3, k4, k5, k6, k7, k8, k9, k10, k11, k12, k13, k14, k15, k16, k17, k18, k19, k20, k21, k22,
    k23, k24, k25, k26, k27, k28, k29, k30, k31, k32, k33

  Base = object of RootObj
    f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15, f16, f17, f18, f19, f20, f21, f22,
      f23, f24, f25, f26, f27, f28, f29, f30, f31, f32, f33: int

  Variant = object of Base
    case kind: Kind
    of k0: discard
    of k1: discard
    of k2: discard
    of k3: discard
    of k4: discard
    of k5: discard
    of k6: discard
    of k7: discard
    of k8: discard
    of k9: discard
    of k10: discard
    of k11: discard
    of k12: discard
    of k13: discard
    of k14: discard
    of k15: discard
    of k16: discard
    of k17: discard
    of k18: discard
    of k19: discard
    of k20: discard
    of k21: discard
    of k22: discard
    of k23: discard
    of k24: discard
    of k25: discard
    of k26: discard
    of k27: discard
    of k28: discard
    of k29: discard
    of k30: discard
    of k31: discard
    of k32: count: int
    else: text: string

  Sum = object
    case
    of S0: discard
    of S1: discard
    of S2: discard
    of S3: discard
    of S4: discard
    of S5: discard
    of S6: discard
    of S7: discard
    of S8: discard
    of S9: discard
    of S10: discard
    of S11: discard
    of S12: discard
    of S13: discard
    of S14: discard
    of S15: discard
    of S16: discard
    of S17: discard
    of S18: discard
    of S19: discard
    of S20: discard
    of S21: discard
    of S22: discard
    of S23: discard
    of S24: discard
    of S25: discard
    of S26: discard
    of S27: discard
    of S28: discard
    of S29: discard
    of S30: discard
    of S31: discard
    of Left, Right: side: int
    of Last: name: string

let counted = Variant(kind: k32, count: 1, f33: 2)
let named = Variant(f0: 1, text: "a", kind: Kind.k33)

proc weigh(sum: Sum): int =
  case sum
  of {Left, Right}(side): result = side
  of Last(name): result = name.len
  else: result = counted.f33

discard weigh(Right(side: named.f0)) + weigh(Last(name: "b")) + weigh(S3())

import std/syncio
type
  Base = object of RootObj
  Mid = object of Base
  Leaf = object of Mid
  RB = ref object of RootObj
  RL = ref object of RB
  Color = enum red, green
  Light = enum amber, red2
proc w(x: int): string = "int"
proc w(x: int32): string = "int32"
proc w(x: float): string = "float"
proc w[T](x: T): string = "any"
proc w[T](x: seq[T]): string = "seq"
proc o(x: Base): string = "base"
proc o(x: Mid): string = "mid"
proc o(x: RB): string = "rb"
proc o(x: Color): string = "color"
proc c[T: SomeInteger](x: T): string = "integer"
proc c[T: SomeSignedInt](x: T): string = "signed"
proc n(x: uint8): string = "u8"
proc n(x: string): string = "s"
proc f32(x: float32): float32 = x
var small = 3'i8
echo w(1), w(1'i32), w(small), w(1.5), w("x"), w(@[1])
echo o(Leaf()), o(Base()), o(RL()), o(green), Leaf().o
echo c(1), c(1'u8), n(200), f32(0.5), f32(2)

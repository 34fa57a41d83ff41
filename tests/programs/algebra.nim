## Fast powers over any monoid, with concepts that build on each other.
import std/syncio

type
  Semigroup = concept
    func `*`(a, b: Self): Self
  Monoid = concept of Semigroup
    func one(t: typedesc[Self]): Self
  Mod7 = distinct int
  Fraction = object
    num: int
    den: int = 1
  Matrix[T] = object
    a, b, c, d: T
  Word = distinct string

func gcd(a, b: int): int = (if b == 0: abs(a) else: gcd(b, a mod b))

func `//`(num, den: int): Fraction =
  let g = gcd(num, den)
  Fraction(num: num div g, den: den div g)

func `*`(a, b: Fraction): Fraction = (a.num * b.num) // (a.den * b.den)
func `+`(a, b: Fraction): Fraction = (a.num * b.den + b.num * a.den) // (a.den * b.den)
func one(t: typedesc[Fraction]): Fraction = Fraction(num: 1)
func `$`(f: Fraction): string = $f.num & "/" & $f.den

func `*`(a, b: Mod7): Mod7 = Mod7(a.int * b.int mod 7)
func one(t: typedesc[Mod7]): Mod7 = 1.Mod7
func `$`(a: Mod7): string {.borrow.}

func `*`(a, b: Word): Word = Word(a.string & b.string)
func one(t: typedesc[Word]): Word = Word""

func `*`(x, y: Matrix[int]): Matrix[int] =
  Matrix[int](a: x.a * y.a + x.b * y.c, b: x.a * y.b + x.b * y.d,
              c: x.c * y.a + x.d * y.c, d: x.c * y.b + x.d * y.d)
func one(t: typedesc[Matrix[int]]): Matrix[int] = Matrix[int](a: 1, d: 1)

func square[T: Semigroup](x: T): T = x * x

func `**`[T: Monoid](base: T; exponent: int): T {.requires: exponent >= 0.} =
  result = one(T)
  var (factor, left) = (base, exponent)
  while left > 0:
    if (left and 1) == 1: result = result * factor
    left = left shr 1
    if left > 0: factor = square factor

func product[T: Monoid](items: openArray[T]): T =
  result = T.one
  for x in items: result = result * x

echo $((2 // 3) ** 5)
echo $product([1 // 2, 2 // 3, 3 // 4])
var harmonic = Fraction()
for n in 1..6: harmonic = harmonic + 1 // n
echo $harmonic
echo $(Mod7(3) ** 100)
echo string(Word("ab") ** 3)
echo (Matrix[int](a: 1, b: 1, c: 1) ** 50).b

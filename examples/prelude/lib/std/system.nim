# A small stand-in for Nimony's `std/system`, so that the examples and the tests check with nothing else installed.
# It is meant to be checked, not linked: what would need a runtime is only declared.

{.feature: "lenientnils".}

type
  int* {.magic: Int.}
  int8* {.magic: Int8.}
  int16* {.magic: Int16.}
  int32* {.magic: Int32.}
  int64* {.magic: Int64.}
  uint* {.magic: UInt.}
  uint8* {.magic: UInt8.}
  uint16* {.magic: UInt16.}
  uint32* {.magic: UInt32.}
  uint64* {.magic: UInt64.}
  float* {.magic: Float.}
  float32* {.magic: Float32.}
  float64* {.magic: Float.}
  char* {.magic: Char.}
  cstring* {.magic: Cstring.}
  pointer* {.magic: Pointer.}
  void* {.magic: VoidType.}
  untyped* {.magic: Expr.}
  typed* {.magic: Stmt.}
  OrdinalEnum* {.magic: OrdinalEnum.}
  HoleyEnum* {.magic: HoleyEnum.}
  Ordinal*[T] {.magic: Ordinal.}
  typedesc*[T] {.magic: TypeDesc.}
  range*[T] {.magic: Range.}
  array*[I, T] {.magic: Array.}
  UncheckedArray*[T] {.magic: UncheckedArray.}
  set*[T] {.magic: Set.}
  varargs*[T] {.magic: Varargs.}
  sink*[T] {.magic: Sink.}
  lent*[T] {.magic: Lent.}

type
  bool* {.magic: Bool.} = enum
    false = 0, true = 1

type
  `enum`* = OrdinalEnum | HoleyEnum
  byte* = uint8
  SomeSignedInt* = int8 | int16 | int32 | int64
  SomeUnsignedInt* = uint8 | uint16 | uint32 | uint64
  SomeInteger* = SomeSignedInt | SomeUnsignedInt
  SomeFloat* = float32 | float64
  SomeNumber* = SomeInteger | SomeFloat

  RootObj* {.inheritable.} = object

  string* = object
    size: int
    bytes: ptr UncheckedArray[char]

  seq*[T] = object
    size: int
    cells: ptr UncheckedArray[T]

  openArray*[T] {.view.} = object
    size: int
    cells: ptr UncheckedArray[T]

# Questions for the compiler

const isMainModule* {.magic: IsMainModule.}: bool = false

func defined*(symbol: untyped): bool {.magic: Defined.}
func declared*(name: untyped): bool {.magic: Declared.}
func compiles*(code: untyped): bool {.magic: Compiles.}
func astToStr*[T](code: T): string {.magic: AstToStr.}
func `is`*[A, B](subject: A; class: B): bool {.magic: Is.}
func `of`*[A, B](subject: A; class: typedesc[B]): bool {.magic: Of.}
func sizeof*[T](class: typedesc[T]): int {.magic: SizeOf.}
func low*[T: Ordinal | enum | range](class: typedesc[T]): T {.magic: Low.}
func low*[I, T](class: typedesc[array[I, T]]): I {.magic: Low.}
func high*[T: Ordinal | enum | range](class: typedesc[T]): T {.magic: High.}
func high*[I, T](class: typedesc[array[I, T]]): I {.magic: High.}
func procCall*[T](call: T): untyped {.magic: ProcCall.}
iterator unpack*(): untyped {.magic: Unpack.}
iterator fields*[T: object | tuple](whole: T): untyped {.magic: Fields.}
iterator fieldPairs*[T: object | tuple](whole: T): tuple[key: string, val: untyped] {.magic: FieldPairs.}

# Logic and arithmetic

func `not`*(a: bool): bool {.magic: Not.}
func `and`*(a, b: bool): bool {.magic: And.}
func `or`*(a, b: bool): bool {.magic: Or.}
func `xor`*(a, b: bool): bool {.magic: Xor.}

func `-`*[T: SomeNumber](a: T): T {.magic: UnaryMinusI.}
func `+`*[T: SomeNumber](a, b: T): T {.magic: AddI.}
func `-`*[T: SomeNumber](a, b: T): T {.magic: SubI.}
func `*`*[T: SomeNumber](a, b: T): T {.magic: MulI.}
func `/`*[T: SomeFloat](a, b: T): T {.magic: DivF64.}
func `div`*[T: SomeInteger](a, b: T): T {.magic: DivI.}
func `mod`*[T: SomeInteger](a, b: T): T {.magic: ModI.}
func `not`*[T: SomeInteger](a: T): T {.magic: BitnotI.}
func `and`*[T: SomeInteger](a, b: T): T {.magic: BitandI.}
func `or`*[T: SomeInteger](a, b: T): T {.magic: BitorI.}
func `xor`*[T: SomeInteger](a, b: T): T {.magic: BitxorI.}
func `shl`*[T: SomeInteger](a: T; count: int): T {.magic: ShlI.}
func `shr`*[T: SomeSignedInt](a: T; count: int): T {.magic: AshrI.}
func `shr`*[T: SomeUnsignedInt](a: T; count: int): T {.magic: ShrI.}

func `==`*(a, b: int64): bool {.magic: EqI.}
func `<=`*(a, b: int64): bool {.magic: LeI.}
func `<`*(a, b: int64): bool {.magic: LtI.}
func `==`*(a, b: uint64): bool {.magic: EqI.}
func `<=`*(a, b: uint64): bool {.magic: LeU.}
func `<`*(a, b: uint64): bool {.magic: LtU.}
func `==`*(a, b: float64): bool {.magic: EqF64.}
func `<=`*(a, b: float64): bool {.magic: LeF64.}
func `<`*(a, b: float64): bool {.magic: LtF64.}
func `==`*(a, b: char): bool {.magic: EqCh.}
func `<=`*(a, b: char): bool {.magic: LeCh.}
func `<`*(a, b: char): bool {.magic: LtCh.}
func `==`*(a, b: bool): bool {.magic: EqB.}
func `==`*[T: enum](a, b: T): bool {.magic: EqEnum.}
func `<=`*[T: enum](a, b: T): bool {.magic: LeEnum.}
func `<`*[T: enum](a, b: T): bool {.magic: LtEnum.}
func `==`*[T](a, b: ref T): bool {.magic: EqRef.}
func `==`*[T](a, b: ptr T): bool {.magic: EqRef.}
func `==`*(a, b: nil pointer): bool {.magic: EqRef.}

template `!=`*(a, b: untyped): untyped = not (a == b)
template `>=`*(a, b: untyped): untyped = b <= a
template `>`*(a, b: untyped): untyped = b < a
template `isnot`*(subject, class: untyped): untyped = not (subject is class)
template `in`*(member, whole: untyped): untyped = contains(whole, member)
template `notin`*(member, whole: untyped): untyped = not contains(whole, member)
template ord*[T: Ordinal | enum](value: T): int = int(value)

func `+=`*[T: SomeNumber](total: var T; amount: T) = total = total + amount
func `-=`*[T: SomeNumber](total: var T; amount: T) = total = total - amount
func `*=`*[T: SomeNumber](total: var T; factor: T) = total = total * factor
func inc*(counter: var int; step = 1) = counter = counter + step
func dec*(counter: var int; step = 1) = counter = counter - step
func min*(a, b: int): int = (if a < b: a else: b)
func max*(a, b: int): int = (if a < b: b else: a)

iterator `..<`*(first, past: int): int =
  var next = first
  while next < past:
    yield next
    inc next

iterator `..`*(first, last: int): int =
  for next in first ..< last + 1: yield next

iterator countdown*(first, last: int): int =
  for offset in 0 .. first - last: yield first - offset

# Pointers, arrays, tuples and sets

func addr*[T](place: T): ptr T {.magic: Addr.}
func `[]`*[T](target: ptr T): var T {.magic: Deref.}
func `[]`*[T](target: ref T): var T {.magic: Deref.}
func `[]`*[T: tuple](whole: T; index: int): untyped {.magic: TupAt.}
func `[]`*[I, T](whole: array[I, T]; index: I): var T {.magic: ArrAt.}
func `[]`*[T](whole: ptr UncheckedArray[T]; index: int): var T {.magic: Pat.}

template `[]=`*[T](target: ptr T; value: T) = (target[]) = value
template `[]=`*[T](target: ref T; value: T) = (target[]) = value
template `[]=`*[T: tuple](whole: T; index: int; value: typed) = (whole[index]) = value
template `[]=`*[I, T](whole: array[I, T]; index: I; value: T) = (whole[index]) = value
template `[]=`*[T](whole: ptr UncheckedArray[T]; index: int; value: T) = (whole[index]) = value
template len*[I, T](whole: array[I, T]): int = 1 + int(high(array[I, T])) - int(low(array[I, T]))

func contains*[T](members: set[T]; member: T): bool {.magic: InSet.}
func incl*[T](members: var set[T]; member: T) {.magic: Incl.}
func excl*[T](members: var set[T]; member: T) {.magic: Excl.}
func card*[T](members: set[T]): int {.magic: Card.}
func `+`*[T](a, b: set[T]): set[T] {.magic: PlusSet.}
func `-`*[T](a, b: set[T]): set[T] {.magic: MinusSet.}
func `*`*[T](a, b: set[T]): set[T] {.magic: MulSet.}
func `==`*[T](a, b: set[T]): bool {.magic: EqSet.}
func `<=`*[T](a, b: set[T]): bool {.magic: LeSet.}

# Lifetimes and default values

func `=destroy`*[T](value: T) {.magic: Destroy.}
func `=wasMoved`*[T](value: var T) {.magic: WasMoved.}
func `=dup`*[T](value: T): T {.magic: Dup.}
func `=copy`*[T](target: var T; value: T) {.magic: Copy.}
func ensureMove*[T](value: T): T {.magic: EnsureMove.}

func allocFixed*(size: int): pointer {.importc: "malloc".}
func deallocFixed*(memory: pointer) {.importc: "free".}
func resized(memory: pointer; size: int): pointer {.importc: "realloc".}
func arcInc*(count: var int) = inc count
func arcDec*(count: var int): bool =
  dec count
  count < 0

func getRtti(instance: pointer): pointer {.importc: "dynamic_type".}

template default*[T: SomeNumber | char](class: typedesc[T]): T = T(0)
template default*(class: typedesc[bool]): bool = false
template default*(class: typedesc[string]): string = ""
template default*[T: enum](class: typedesc[T]): T = low(T)
template default*[T](class: typedesc[set[T]]): set[T] = {}
template default*[T: nil (ref)](class: typedesc[T]): T = T(nil)
template default*[T: nil (ptr)](class: typedesc[T]): T = T(nil)
template default*(class: typedesc[nil pointer]): nil pointer = nil
func default*[T: object](class: typedesc[T]): T {.magic: DefaultObj.}
func default*[T: tuple](class: typedesc[T]): T {.magic: DefaultTup.}
func default*[T: distinct](class: typedesc[T]): T {.magic: DefaultDistinct.}

func default*[I, T](class: typedesc[array[I, T]]): array[I, T] {.importc: "zeroed_array".}

# Strings

func `=destroy`*(text: string) = deallocFixed text.bytes
func `=wasMoved`*(text: var string) = text.bytes = nil
func `=dup`*(text: string): string {.importc: "string_dup".}
func `=copy`*(target: var string; text: string) {.importc: "string_copy".}

func len*(text: string): int = text.size
func `[]`*(text: string; index: int): char = text.bytes[index]
func `[]=`*(text: var string; index: int; letter: char) = text.bytes[index] = letter
func `==`*(a, b: string): bool {.importc: "string_equal".}
func `<`*(a, b: string): bool {.importc: "string_less".}
func `&`*(a, b: string): string {.importc: "string_join".}
func add*(text: var string; letter: char) {.importc: "string_push".}
func add*(text: var string; tail: string) = text = text & tail
func `&=`*(text: var string; tail: string) = text.add tail

func `$`*(value: int): string {.importc: "int_text".}
func `$`*(value: float): string {.importc: "float_text".}
func `$`*(value: bool): string = (if value: "true" else: "false")
func `$`*[T: enum](value: T): string {.magic: EnumToStr.}

iterator items*(text: string): char =
  for index in 0 ..< text.size: yield text[index]

# Sequences and views of them

func newSeqUninit*[T](size: int): seq[T] {.nodestroy.} =
  seq[T](size: size, cells: cast[ptr UncheckedArray[T]](allocFixed(size * sizeof(T))))

func `=destroy`*[T](list: seq[T]) =
  for index in 0 ..< list.size: `=destroy`(list.cells[index])
  deallocFixed list.cells

func `=wasMoved`*[T](list: var seq[T]) =
  list.size = 0
  list.cells = nil

func `=dup`*[T](list: seq[T]): seq[T] {.nodestroy.} =
  result = newSeqUninit[T](list.size)
  for index in 0 ..< list.size: (result.cells[index]) = `=dup`(list.cells[index])

# The checker knows these two, and the first two `toOpenArray`, by their order.
func `@`*[I, T](elements: array[I, T]): seq[T] {.nodestroy.} =
  result = newSeqUninit[T](elements.len)
  let source = cast[ptr UncheckedArray[T]](addr elements)
  for index in 0 ..< result.size: (result.cells[index]) = `=dup`(source[index])
template `@`*[T](elements: array[0, T]): seq[T] = newSeqUninit[T](0)

template default*[T](class: typedesc[seq[T]]): seq[T] = newSeqUninit[T](0)
func len*[T](list: seq[T]): int = list.size
func `[]`*[T](list: seq[T]; index: int): var T = list.cells[index]
func `[]=`*[T](list: var seq[T]; index: int; value: sink T) = (list.cells[index]) = value

func add*[T](list: var seq[T]; value: sink T) {.nodestroy.} =
  list.cells = cast[ptr UncheckedArray[T]](resized(list.cells, (list.size + 1) * sizeof(T)))
  (list.cells[list.size]) = value
  inc list.size

converter toOpenArray*[I, T](elements {.byref.}: array[I, T]): openArray[T] {.establishesBorrow.} =
  openArray[T](size: elements.len, cells: cast[ptr UncheckedArray[T]](addr elements))
converter toOpenArray*[T](list: seq[T]): openArray[T] {.establishesBorrow.} =
  openArray[T](size: list.size, cells: list.cells)

func len*[T](view: openArray[T]): int = view.size
func `[]`*[T](view: openArray[T]; index: int): var T = view.cells[index]

iterator items*[T](view: openArray[T]): var T =
  for index in 0 ..< view.size: yield view[index]

iterator pairs*[T](view: openArray[T]): (int, var T) =
  for index in 0 ..< view.size: yield (index, view[index])

# Failure and suspension

type
  ErrorCode* = enum
    Success, Failure, ValueError, RangeError, KeyError, IOError

  Exception* = object of RootObj
    msg*: string

  Continuation* = object
    resume, frame: pointer

var exc* {.threadvar.}: ref Exception

func delay*(): Continuation {.magic: Delay.}
func delay*(call: typed): Continuation {.magic: Delay.}
proc suspend*() {.magic: Suspend.}
proc complete*(task: Continuation) {.importc: "run_to_end".}

type TypeOfMode* = enum typeOfProc, typeOfIter

func typeof*(code: untyped; mode = typeOfIter): typedesc {.magic: TypeOf.}

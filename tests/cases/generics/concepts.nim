type
  Sized = concept
    func size(thing: Self): int
  Named = concept of Sized
    func name(thing: Self): string
  Parcel = object

func size(parcel: Parcel): int = 2
func name(parcel: Parcel): string = "parcel"
func label[T: Named](thing: T): string = name(thing) & $size(thing)

let text = label(Parcel())

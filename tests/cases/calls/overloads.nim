func kind(value: int): string = "int"
func kind(value: float): string = "float"
func kind(value: uint8): string = "byte"
func kind[T](value: T): string = "other"
func kind[T](value: seq[T]): string = "seq"

let kinds = [kind(1), kind(1.0), kind(1'u8), kind('c'), kind(@[1])]

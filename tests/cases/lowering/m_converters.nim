# Distinct types and converters
# A conversion to or from a distinct type is `dconv`, and a converter's call is `hcall`.

type Metres = distinct int
converter inMetres(number: int): Metres = Metres(number)
let length: Metres = 3

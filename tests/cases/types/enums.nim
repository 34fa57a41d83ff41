type
  Suit = enum clubs, hearts = "Hearts", spades
  Port {.pure.} = enum web = 80, secure = 443

const names: array[Suit, string] = ["C", "H", "S"]

let last = high(Suit)
let text = $hearts & names[last]
let number = ord(Port.secure)
let black = {clubs, spades} - {spades}

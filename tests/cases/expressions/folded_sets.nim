const
  Letters = {'a'..'z', 'A'..'F', 'c'..'k'} # warning E0223
  Vowels = {'a', 'e', 'i', 'o', 'u', 'G'}
  Both = Letters * Vowels
  Either = Letters + Vowels
  Rest = Letters - Vowels
  Count = card(Letters)
  Wide = {0'u16..60000'u16} - {5'u16..59990'u16}
  HasLast = 'z' in Letters
  HasGap = 'G' in Letters

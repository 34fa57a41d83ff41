# Checks at run time, under the name that Nimony's library uses.

func assertionFailed*(reason: string) {.importc: "assertion_failed", noreturn.}

template assert*(claim: bool; reason = "") =
  if not claim: assertionFailed reason

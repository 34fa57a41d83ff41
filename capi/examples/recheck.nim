## Checks a module that is only in memory, edits it, and checks it again.
##
##   nimony c -r --path:include --passL:-Ltarget/release capi/examples/recheck.nim

import std / syncio
import aowlsem

proc parsedForm(name: string): string =
  ## What the parser makes of `let answer = 42` and `let copy = NAME`.
  "(stmts@,1,draft.nim (let@4 answer . . . 42@9) (let@4,1 copy . . . " & name & "@7))"

proc main() =
  var project = openProject(["--noSystem"])
  for name in ["answr", "answer"]:
    project.supply("draft.nim", parsedForm(name))
    let report = project.check("draft.nim")
    echo name, ": ", $report.status
    for found in report.diagnostics:
      echo "  line ", found.place.line, ", code ", found.code, ": ", found.message
    if report.status == Accepted:
      for checked in report.modules:
        echo project.typedNif(checked.suffix)

main()

(stmts@,1,lib/std/system.nim
 (type@5 int x . (pragmas@5 (kv@7 magic~5 Int@2)) .)
 (type@5,1 bool x . (pragmas@6 (kv@7 magic~5 Bool@2)) .)
 (const@6,2 yes x . . (true@7))
 (proc@,3 defined@5 x . . (params@D (param@1 x . . (untyped@3) .)) bool@R (pragmas@W (kv@7 magic~5 Defined@2)) . .))

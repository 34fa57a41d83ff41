import std/syncio
type P = object
  `type`: int
proc `of x`(a: int; `in` = 1): int = a + `in`
proc `+`(a, b: P): P = P(`type`: a.`type` + b.`type`)
proc `v=`(p: var P; x: int) = p.`type` = x
proc `{}`(p: P; i: int): int = i
proc `{}=`(p: var P; i, v: int) = discard
proc `[]`(p: P; a, b: int): int = a
proc ap(f: proc (a, b: P): P; p: P): P = f(p, p)
proc g[T](x: T): T = x
var `var` = 3
var p = P(`type`: 1)
p.v = 4
p{1} = 2
echo `of x`(`var`), `of x`(`var`, `in` = `var`), `var`.`of x`(), `+`(p, p).`type`, ap(`+`, p).`type`
echo `g`[int](`var`), p{2}, p[1, 2], system.`+`(1, 2), `$`(1), `var`.`$`

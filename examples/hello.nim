import std/syncio

func greeting(name: string): string =
  "Hello, " & name & "!"

echo greeting("world")

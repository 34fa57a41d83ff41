import std/syncio
let n = 3
echo "n is " + n # error E0601
echo "n is " & n # error E0601
echo "a" + "b" # error E0601

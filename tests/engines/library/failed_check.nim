import std/[syncio, assertions]

var numbers = @[1, 2, 3]
assert numbers.len == 3
echo "printed before the failure"
echo numbers[numbers.len]

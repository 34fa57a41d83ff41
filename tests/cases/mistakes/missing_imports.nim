echo "hello" # error E0101
assert 1 < 2 # error E0101

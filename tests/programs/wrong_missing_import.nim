proc greet(name: string) =
  echo "hello ", name # error E0101

greet "world"

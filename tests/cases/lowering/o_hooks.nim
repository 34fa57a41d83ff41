# Lifetime hooks
# A type that holds a managed value gets generated hooks, which its pragmas name.

type Label = object
  text: string

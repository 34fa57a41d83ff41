# Routines and operators
# A routine with a result declares `result` and ends in `ret`. A built-in operator becomes its own tag, with the type
# of its operands first.

func double(value: int): int = value * 2

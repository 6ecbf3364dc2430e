"""Prints the seconds that NumPy takes for an expression of `a` and `b`, which have 100 elements."""

import sys
import timeit

import numpy as np

a = np.sin(np.arange(100.0))
names = {"np": np, "a": a, "b": a + 1}
print(min(timeit.repeat(sys.argv[1], number=5000, repeat=9, globals=names)) / 5000)

"""Writes random NDArray programs with NumPy 2's answers, one JSON line each: oracle.py SEED COUNT [K] [no-expressions]

A program is a graph of operations that are exact in IEEE arithmetic. One that is not exact is only ever checked, so
that a rounding difference never reaches a comparison or a floor.

Each K seeds in a row share a structure, and so most kernels. They differ in lengths, offsets, scalars and data.
"""

import json
import sys
import warnings

import numpy as np

from programs import elementwise, fusions, inexact, joins, operands, reductions, views
from programs.program import Program
from programs.schedule import schedule

EXACT = elementwise.OPERATIONS + views.OPERATIONS + joins.OPERATIONS + reductions.OPERATIONS + fusions.OPERATIONS


def attempt(p: Program, place: str, operations: list) -> np.ndarray | None:
    """The result of one of the operations that have a defined answer here."""
    for turn in range(20):
        p.restart_structure(f"{place} {turn}")
        subject = p.usable[-1] if p.chance(0.75) else p.pick(*p.usable)
        steps, usable = len(p.steps), len(p.usable)
        try:
            return p.pick(*operations)(p, subject)
        except (TypeError, ValueError, IndexError, OverflowError):
            del p.steps[steps:], p.usable[usable:]
    return None


def write(seed: int, structure: int) -> list:
    p = Program(seed, structure)
    exact_count, inexact_count = p.pick(0, 1, 2, 2, 3, 3, 4, 4, 5, 7), p.pick(0, 0, 1, 1, 2)
    # Operations of one or two kinds in a row are what reaches take of concat, or a view of a view of a reduction.
    kinds = [p.pick(elementwise, views, joins, reductions, fusions) for _ in range(2)]
    operations = p.pick(EXACT, kinds[0].OPERATIONS + kinds[1].OPERATIONS)
    operands.source(p, operands.shape(p))
    for place in range(exact_count):
        if (result := attempt(p, f"exact {place}", operations)) is not None:
            p.usable.append(result)
    for place in range(inexact_count if exact_count else 1):
        attempt(p, f"inexact {place}", inexact.OPERATIONS)
    return schedule(p)


assert int(np.__version__.split(".")[0]) >= 2, "NumPy 2 is needed"
warnings.simplefilter("ignore")
fusions.HAS_EXPRESSIONS = "no-expressions" not in sys.argv
first, count, alike = [*map(int, filter(str.isdigit, sys.argv[1:])), 1][:3]
for seed in range(first, first + count):
    print(json.dumps(dict(seed=seed, actions=write(seed, seed // alike))))

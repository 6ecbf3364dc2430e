"""Work that fuses in certain forms or sizes only: rolls, scans, short axes, stencils and sparse updates."""

import numpy as np

from .elementwise import combine, settle_zeros
from .joins import assigned
from .operands import from_values, source
from .program import NAME_OF, Program
from .reductions import adds_exactly, reduced, running_sum
from .views import indexed, transpose

# Whether scanWith() can run: it needs a device, and for doubles one that has them.
HAS_EXPRESSIONS = True


def rolled(p: Program, a: np.ndarray) -> np.ndarray:
    axis, shift = p.axis(a), p.detail.choice([1, -1, 2, p.detail.randint(-50, 50)])
    return p.record(np.roll(a, shift, axis), a, "roll", shift, axis)


def neighbours(p: Program, a):
    other = rolled(p, rolled(p, a) if p.chance(0.4) else a)
    return combine(p, a, p.pick("add", "sub", "maximum"), other)


def running_extreme(p: Program, a: np.ndarray, axis: int) -> np.ndarray:
    if not HAS_EXPRESSIONS or a.dtype.kind == "f" and np.isnan(a).any():
        raise ValueError("not defined")
    text, function = p.pick(("max(a, b)", np.maximum), ("min(a, b)", np.minimum), ("a < b ? b : a", np.maximum))
    return settle_zeros(p, p.record(function.accumulate(a, axis), a, "scanWith", text, None, axis), a)


def between_scans(p: Program, a):
    """The shape of a drawdown: scans, ops on their results, and perhaps a reduction, mostly along one axis."""
    axis = p.axis(a)
    sums = running_sum(p, a) if p.chance(0.3) else a
    if sums.shape == a.shape and adds_exactly(sums, axis):
        sums = settle_zeros(p, p.record(sums.cumsum(axis), sums, "cumsum", axis), sums)
    p.usable.append(sums)
    gaps = combine(p, running_extreme(p, sums, axis), "sub", sums)
    if p.chance(0.5):
        return gaps
    return reduced(p, gaps, p.pick("max", "argmax"), p.pick(axis, axis, None), p.chance(0.3))


def short_axis(p: Program, a):
    """Many points, or all pairs of fewer, reduced over their few coordinates."""
    width = p.pick(2, 3, 3, 4)
    if p.chance(0.5):
        points = source(p, [p.detail.randint(65, 80), width], NAME_OF[a.dtype])
        points = combine(p, indexed(p, points, ":, None"), "sub", points)
    else:
        points = source(p, [p.detail.randint(4096, 5000), width], NAME_OF[a.dtype])
    points, axis = (transpose(p, points), None) if p.chance(0.2) else (points, -1)
    sizes = reduced(p, points, p.pick("sum", "sum", "max", "min"), axis or points.shape.index(width), True)
    p.usable.append(sizes)
    result = combine(p, points, p.pick("mul", "sub", "eq"), sizes) if p.chance(0.6) else sizes
    return reduced(p, result, p.pick("sum", "max", "argmin"), p.axis(result), False) if p.chance(0.6) else result


def stencil_steps(p: Program, a):
    grid = source(p, [p.detail.randint(135, 150), p.detail.randint(135, 150)], NAME_OF[a.dtype])
    inner, first, second = p.pick(("1:-1, 1:-1", ":-2, 2:", "2:, 1:-1"), (":, 1:", ":, :-1", ":, 1:"))
    for _ in range(p.pick(1, 2, 3)):
        grid = assigned(p, grid, inner, combine(p, indexed(p, grid, first), "maximum", indexed(p, grid, second)))
    return grid


def clipped_take(p: Program, a):
    """Positions whose bounds are known, so that nothing checks them."""
    length = a.shape[0]
    raw = source(p, [p.detail.randint(2, 40)], p.pick("Int8", "Int32", "Int64"))
    wide = p.record(raw.astype("i8"), raw, "astype", np.dtype("i8"))
    positions = p.record(wide.clip(1, length), wide, "clip", 1, length)
    positions = combine(p, positions, "sub", p.pick(1, length + 1))
    return p.record(a[positions], a, "offsetGet", positions)


def sparse_updates(p: Program, a):
    """A few rows of a large table, added to or replaced, while older versions may still be seen."""
    name = p.pick("Int32", "Int64", "UInt8")
    table = source(p, [p.detail.randint(11_000, 12_000), 3], name)
    for _ in range(p.pick(1, 2, 4)):
        if p.chance(0.3):
            p.keep(table)
        count = p.detail.randint(9, 60)
        positions = from_values(p, p.numbers.integers(-count, count, count))
        if p.chance(0.5):
            rows = p.record(table[positions], table, "offsetGet", positions)
        else:
            rows = source(p, [count, 3], name)
        result, method = table.copy(), p.pick("addAt", "with")
        if method == "addAt":
            np.add.at(result, positions, rows)
        else:
            result[positions] = rows
        table = p.record(result, table, method, positions, rows)
    return table


OPERATIONS = [rolled, neighbours, neighbours, between_scans, between_scans, short_axis, short_axis]
OPERATIONS += [stencil_steps, clipped_take, sparse_updates]

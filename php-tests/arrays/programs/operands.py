"""Shapes, inputs and second operands."""

import math

import numpy as np

from .program import LARGEST_SIZE, NAME_OF, NAMES, Program

# Near these lengths a kernel's way through a row changes.
EDGES = [16, 16, 32, 32, 64, 64, 128, 128, 256, 256, 1024, 1024, 2048, 4096, 8192, 16384]


def short_length(p: Program, unlike: list[int]) -> int:
    """Lengths that are equal by accident would let operands fit in one program of a structure and not in the next."""
    lengths = p.pick([1], *[range(2, 9)] * 4, range(9, 34))
    return p.detail.choice([length for length in lengths if length not in unlike] or lengths)


def long_length(p: Program) -> int:
    if p.chance(0.2):
        below = p.pick(100, 100, 100, 1000, 1000, 1000, 10_000, 10_000, 70_000)
        return p.detail.randint(below // 3, below)
    edge = p.pick(*EDGES)
    return edge + p.detail.choice([-1, 0, 0, 1, p.detail.randint(-edge // 4, edge // 4)])


def shape(p: Program) -> list[int]:
    ndim, lengths = p.pick(0, *[1] * 4, *[2] * 9, *[3] * 4, 4, 4), []
    for _ in range(ndim):
        lengths.append(short_length(p, lengths))
    if 0 < ndim < 4 and p.chance(0.5):
        length = 0 if p.chance(0.04) else long_length(p)
        most = 33 if length * 33 ** (ndim - 1) < 12_000 else 8 if length * 8 ** (ndim - 1) < 40_000 else 3
        lengths = [old if old <= most else 2 + old % (most - 1) for old in lengths]
        lengths[p.pick(*range(ndim), -1)] = length
    elif ndim > 1 and p.chance(0.25):
        lengths[-2:] = [p.detail.randint(30, 130) if p.chance(0.4) and ndim == 2 else lengths[-1]] * 2
    while math.prod(lengths) > LARGEST_SIZE // 2:
        lengths[lengths.index(max(lengths))] //= 2
    return lengths


def from_values(p: Program, values: np.ndarray) -> np.ndarray:
    return p.record(values, None, "fromBytes", values.tobytes(), values.dtype, list(values.shape))


def source(p: Program, shape, name: str | None = None) -> np.ndarray:
    dtype = np.dtype((name or p.pick(*NAMES)).lower())
    if dtype.kind == "f":
        # Whole numbers give many ties.
        fraction = p.detail.choice([1, 64, 64])
        values = np.round(p.numbers.normal(0, 4, shape) * fraction) / fraction + 0
        awkward = [0.0, -0.0, np.inf, -np.inf, np.nan, 1.0, -1.0, 0.5, 2.5, 1000.0]
    else:
        below = 2 if dtype.kind == "b" else p.detail.choice([3, 10, 10, 100])
        values = p.numbers.integers(1 - below if dtype.kind == "i" else 0, below, shape)
        awkward = [0, 1] if dtype.kind == "b" else [np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1]
    values = np.asarray(values).astype(dtype)
    if not p.tame:
        # With few of them, some long rows have none.
        share = p.detail.choice([0.15, 0.15, 2 / (values.size + 2)])
        values = np.where(p.numbers.random(shape) < share, p.numbers.choice(np.array(awkward, dtype), shape), values)
    p.usable.append(from_values(p, values))
    return p.usable[-1]


def scalar(p: Program):
    return p.detail.choice(p.pick([0, 1, 3, 7, 100], [0, 1, 3, 7, 100], [-1, 300], [True], [0.25, -1.5, 2.0, np.inf]))


def earlier(p: Program, fits) -> np.ndarray | None:
    candidates = [value for value in p.usable if fits(value)]
    return p.pick(*candidates or [None])


def broadcasts(a: np.ndarray, b: np.ndarray) -> bool:
    pairs = list(zip(a.shape[::-1], b.shape[::-1]))
    return all(m == n or 1 in (m, n) for m, n in pairs) and np.broadcast(a, b).size <= 4 * max(a.size, b.size, 1000)


def operand(p: Program, a: np.ndarray):
    if p.chance(0.25):
        return scalar(p)
    if p.chance(0.1):
        return a
    if p.chance(0.6) and (b := earlier(p, lambda b: b is not a and broadcasts(a, b))) is not None:
        return b
    lengths = [p.pick(length, length, 1) for length in a.shape][p.pick(0, 1):]
    name = p.pick(NAME_OF[a.dtype], None)
    if p.chance(0.25):
        turned = source(p, lengths[::-1], name)
        return p.record(turned.T, turned, "transpose")
    return source(p, lengths, name)

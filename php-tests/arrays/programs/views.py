"""Slices, transposes and reshapes."""

import numpy as np

from .program import Program


def parse(index: str):
    return eval(f"np.s_[{index}]")


def indexed(p: Program, a: np.ndarray, index: str) -> np.ndarray:
    return p.record(a[parse(index)], a, "offsetGet", index)


def along(a: np.ndarray, axis: int, part: object) -> str:
    return ":, " * (axis % a.ndim) + str(part)


def position(p: Program, length: int) -> int:
    return p.detail.randint(-length, length - 1)


def random_part(p: Program, length: int) -> str:
    start, stop = p.detail.randint(0, length // 3), length - p.detail.randint(0, length // 3)
    kind = p.pick("all", "all", "flip", "range", "range", "range", "step", "back", "one", "one", "any")
    if kind == "one":
        return str(position(p, length))
    if kind == "any":
        start, stop = (p.detail.choice(["", p.detail.randint(-length - 1, length + 1)]) for _ in range(2))
        return f"{start}:{stop}:{p.pick('', '', 2, -1, -3)}"
    stepped = {"step": f"{start // 2}::{p.pick(2, 2, 3)}", "back": f"{stop}::{p.pick(-1, -2)}"}
    return {"all": ":", "flip": "::-1", "range": f"{start}:{stop}", **stepped}[kind]


def random_index(p: Program, a: np.ndarray) -> str:
    count = p.pick(*range(1, a.ndim + 1))
    if p.chance(0.15):
        return ", ".join(["...", *(random_part(p, length) for length in a.shape[-count:])])
    return ", ".join([random_part(p, length) for length in a.shape[:count]] + p.pick([], [], [], ["None"], ["..."]))


def sliced(p: Program, a):
    return indexed(p, a, random_index(p, a))


def transpose(p: Program, a):
    axes = p.structure.sample(range(a.ndim), a.ndim)
    axes = axes[::-1] if axes == sorted(axes) and p.chance(0.9) else axes
    return p.record(a.transpose(axes), a, "transpose", axes)


def reshape(p: Program, a):
    axis = p.pick(*range(a.ndim))
    before, length, after = list(a.shape[:axis]), a.shape[axis], list(a.shape[axis + 1:])
    factor = p.detail.choice([n for n in range(2, min(length, 130)) if length % n == 0] or [1])
    merged, split = before + [-1] + after[1:], before + p.pick([factor, -1], [-1, factor]) + after
    shape = p.pick([-1], [length, -1], [-1, length], list(a.shape[::-1]), [-1, 1, a.shape[-1]], merged, split, split)
    return p.record(a.reshape(shape), a, "reshape", shape)


def stacked(p: Program, a):
    for _ in range(p.pick(2, 3, 4)):
        a = p.pick(sliced, transpose, reshape)(p, a)
    return a


def stencil(p: Program, a):
    """Two views of one array meet."""
    axis, shift = p.axis(a), p.detail.choice([1, 1, 2])
    first, second = p.pick((f"{shift}:", f":-{shift}"), (f"{shift}:", f":-{shift}"), (":", "::-1"), (":", "-1:"))
    x, y = indexed(p, a, along(a, axis, first)), indexed(p, a, along(a, axis, second))
    return p.record(x - y, x, "sub", y)


OPERATIONS = [sliced, sliced, sliced, transpose, transpose, reshape, reshape, stacked, stencil]

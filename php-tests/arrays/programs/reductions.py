"""Reductions, running sums and orders that are exact."""

import numpy as np

from .elementwise import combine, settle_zeros
from .program import Program
from .views import indexed


def adds_exactly(a: np.ndarray, axis: int | None) -> bool:
    """Whether every order of adding gives the same sum."""
    if a.dtype.kind != "f":
        return True
    units = np.abs(a.astype("d")) * 4096
    units = np.where(np.isfinite(units), units, 0)
    grain = next((grain for grain in (4096, 64, 1) if np.all(units % grain == 0)), None)
    return a.dtype != "e" and grain is not None and bool(np.all(units.sum(axis) < grain * 2**24))


def reduced(p: Program, a: np.ndarray, method: str, axis: int | None, keepdims: bool) -> np.ndarray:
    if method == "sum" and not adds_exactly(a, axis) or method == "prod" and a.dtype.kind == "f":
        raise ValueError("not exact")
    result = p.record(getattr(np, method)(a, axis=axis, keepdims=keepdims), a, method, axis, keepdims)
    return settle_zeros(p, result, a)


def reduction(p: Program, a):
    method = p.pick("min", "max", "argmin", "argmax", "any", "all", "sum", "sum", "prod")
    return reduced(p, a, method, p.axis_or_none(a), p.chance(0.3))


def nested(p: Program, a):
    """A reduction of a reduction."""
    a = reduced(p, a, p.pick("min", "max", "sum"), p.axis(a), p.chance(0.3))
    return reduction(p, combine(p, a, "mul", a) if p.chance(0.3) else a)


def broadcast_back(p: Program, a):
    """The shape of a softmax or a layer norm: reductions in a row, each of which meets the whole array again."""
    first, axis = a, p.axis_or_none(a)
    for _ in range(p.pick(1, 1, 2, 2, 3, 4)):
        axis = p.axis_or_none(a) if p.chance(0.25) else axis
        subject = p.pick(a, a, a, first)
        subject = combine(p, subject, "mul", subject) if p.chance(0.2) else subject
        method, keepdims = p.pick("max", "max", "min", "sum", "sum", "argmax"), p.chance(0.8)
        line = reduced(p, subject, method, axis, keepdims)
        if not keepdims and axis is not None:
            line = indexed(p, line, ":, " * (axis % a.ndim) + "None")
        line = combine(p, line, "add", 1) if p.chance(0.3) else line
        p.usable.append(line)
        a = combine(p, a, p.pick("sub", "sub", "sub", "add", "mul", "div", "maximum", "eq"), line)
    return a


def running_sum(p: Program, a):
    axis = p.axis_or_none(a)
    if not adds_exactly(a, axis):
        raise ValueError("not exact")
    return settle_zeros(p, p.record(a.cumsum(axis), a, "cumsum", axis), a)


def stable_order(a: np.ndarray, axis: int, descending: bool) -> np.ndarray:
    order = np.argsort(np.flip(a, axis) if descending else a, axis, kind="stable")
    return np.flip(a.shape[axis] - 1 - order, axis) if descending else order


def sort(p: Program, a):
    axis, method, descending = p.axis(a), p.pick("sort", "argsort"), p.chance(0.4)
    order = stable_order(a, axis, descending)
    return p.record(order if method == "argsort" else np.take_along_axis(a, order, axis), a, method, axis, descending)


def topk(p: Program, a):
    axis, part = p.axis(a), p.pick(0, 1)
    length = a.shape[axis]
    k = min(length, p.detail.randint(*p.pick((1, 1), (2, 8), (2, 8), (9, 70), (0, length), (length, length))))
    order = stable_order(a, axis, True).take(np.arange(k), axis)
    return p.record(order if part else np.take_along_axis(a, order, axis), a, f"topk:{part}", k, axis)


def bincount(p: Program, a):
    if a.dtype.kind not in "iub" or a.size == 0 or a.dtype == np.uint64:
        raise TypeError("not counted")
    a = a if a.ndim == 1 else p.record(a.reshape(-1), a, "reshape", [-1])
    if p.chance(0.5) or a.min() < 0 or a.max() > 70000:
        a = combine(p, a, "mod", p.detail.randint(2, 127 if a.itemsize == 1 else 5000))
    least = p.detail.choice([0, 4, 300])
    return p.record(np.bincount(a, minlength=least), a, "bincount", least)


OPERATIONS = [reduction] * 3 + [broadcast_back] * 4 + [nested, running_sum, sort, sort, topk, bincount]

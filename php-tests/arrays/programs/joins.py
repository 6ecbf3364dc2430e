"""What builds an array from parts of others: take(), concat(), stack() and with()."""

import numpy as np

from .elementwise import combine
from .operands import earlier, from_values, source
from .program import NAME_OF, NAMES, Program, ours
from .views import along, indexed, parse, position, random_index

INDEX_TYPES = [np.dtype(name) for name in "int8 int16 int32 int32 int64 int64 uint8 uint16 uint32 uint64".split()]


def computed_indexes(p: Program, a: np.ndarray, axis: int | None, length: int) -> np.ndarray:
    kind = p.pick("order", "best", "remainder")
    if kind == "best":
        method = p.pick("argmax", "argmin")
        indexes = p.record(getattr(np, method)(a, axis), a, method, axis)
    elif kind == "order":
        line = ", ".join(":" if at == (axis or 0) % a.ndim else str(position(p, n)) for at, n in enumerate(a.shape))
        keys = p.record(a.reshape(-1), a, "reshape", [-1]) if axis is None else indexed(p, a, line)
        indexes = p.record(keys.argsort(kind="stable"), keys, "argsort")
    else:
        whole = earlier(p, lambda value: value.dtype in (np.int32, np.int64) and value.ndim < 3)
        indexes = combine(p, source(p, [p.detail.randint(2, 40)], "Int32") if whole is None else whole, "mod", length)
    return combine(p, indexes, "sub", length) if p.chance(0.3) else indexes


def take(p: Program, a):
    axis = p.axis_or_none(a)
    length, kind = a.size if axis is None else a.shape[axis], p.pick("list", "array", "computed", "computed")
    if kind == "computed":
        indexes = computed_indexes(p, a, axis, length)
        if indexes.size * a.size > 200_000 * length:
            raise ValueError("too large")
        dtype = p.pick(*INDEX_TYPES)
        if p.chance(0.5) and np.array_equal(indexes.astype(dtype), indexes):
            indexes = p.record(indexes.astype(dtype), indexes, "astype", dtype)
    else:
        dtype = p.pick(*INDEX_TYPES) if kind == "array" else np.dtype("int64")
        limits, count = np.iinfo(dtype), p.detail.randint(2, min(2 * length + 2, 300))
        shape = p.pick([count], [count], [count], [2, p.detail.randint(2, 5)], [1])
        indexes = p.numbers.integers(max(-length, limits.min), min(length, limits.max), shape).astype(dtype)
        indexes = from_values(p, indexes) if kind == "array" else indexes.tolist()
    result = a.take(np.asarray(indexes, "int64"), axis)
    return p.record(result, a, "offsetGet", indexes) if axis == 0 else p.record(result, a, "take", indexes, axis)


def joined(p: Program, method: str, parts: list[np.ndarray], axis: int) -> np.ndarray:
    return p.record(ours(lambda *all: getattr(np, method)(all, axis), *parts), None, method, parts, axis)


def part_beside(p: Program, a: np.ndarray, axis: int, length: int, name: str) -> np.ndarray:
    """An array that differs from `a` only in its length along the axis."""
    shape = list(a.shape)
    shape[axis] = length
    if p.chance(0.4) and length <= a.shape[axis]:
        start = p.detail.randint(0, a.shape[axis] - length)
        part = indexed(p, a, along(a, axis, f"{start}:{start + length}"))
    else:
        part = source(p, shape, name)
    return combine(p, part, "add", part) if p.chance(0.25) else part


def concat(p: Program, a):
    axis, names = p.axis(a), [NAME_OF[a.dtype], *(p.pick(*NAMES) for _ in range(p.pick(0, 0, 1, 2)))]

    def others(value: np.ndarray) -> list[int]:
        return [length for at, length in enumerate(value.shape) if at != axis % a.ndim]

    def part() -> np.ndarray:
        if p.chance(0.2):
            return earlier(p, lambda b: b is a or b.ndim == a.ndim and others(b) == others(a))
        length = p.pick(0, 1, *[p.detail.randint(2, max(2, min(a.shape[axis], 40)))] * 4)
        return part_beside(p, a, axis, length, p.pick(*names))

    parts = [part() for _ in range(p.pick(0, 1, 1, 1, 1, 2, 2, 3, 4, 8, p.pick(*range(9, 40))))]
    parts.insert(p.pick(*range(len(parts) + 1)), a)
    return joined(p, "concat", parts, axis)


def stack(p: Program, a):
    def part() -> np.ndarray:
        if p.chance(0.5):
            return earlier(p, lambda b: b is a or b.shape == a.shape)
        return source(p, a.shape, p.pick(NAME_OF[a.dtype], None))

    parts = [a, *(part() for _ in range(p.pick(0, 1, 1, 1, 2, 3, 7, 19)))]
    return joined(p, "stack", parts, p.pick(*range(-a.ndim - 1, a.ndim + 1)))


def changed(p: Program, a):
    index = random_index(p, a)
    if p.chance(0.2):
        return assigned(p, a, index, p.detail.choice([0, 1]))
    return assigned(p, a, index, source(p, a[parse(index)].shape[p.pick(0, 1):], NAME_OF[a.dtype]))


def assigned(p: Program, a: np.ndarray, index: str, value) -> np.ndarray:
    result = a.copy()
    result[parse(index)] = value
    return p.record(result, a, "with", index, value)


def versions(p: Program, a: np.ndarray, change) -> np.ndarray:
    """A chain of changes, which an engine may make in place only where no old version is left to see it."""
    keeps, history = p.pick(0, 0, 0.15, 0.5), [a]
    for _ in range(p.pick(1, 2, 3, 3, 5, 8, 20)):
        if p.chance(keeps):
            p.keep(history[-1])
        history.append(change(p.pick(*history) if p.chance(keeps / 2) else history[-1]))
    return history[-1]


def updates(p: Program, a):
    axis, kind, computes = p.axis(a), p.pick("row", "row", "shift", "flip", "new", "mixed"), p.chance(0.5)

    def change(old: np.ndarray) -> np.ndarray:
        here, there = position(p, a.shape[axis]), position(p, a.shape[axis])
        moves = {"row": (here, there), "shift": p.pick(("1:", ":-1"), (":-1", "1:")), "flip": (":", "::-1")}
        if kind == "new":
            return assigned(p, old, along(a, axis, here), source(p, a.take(0, axis).shape, NAME_OF[a.dtype]))
        if kind == "mixed" and p.chance(0.5):
            return changed(p, old)
        target, origin = moves.get(kind) or p.pick(*moves.values())
        value = indexed(p, old, along(a, axis, origin))
        if computes:
            value = combine(p, value, "add", indexed(p, old, along(a, axis, target)))
        return assigned(p, old, along(a, axis, target), value)

    return versions(p, a, change)


def appends(p: Program, a):
    axis, order, is_single = p.pick(0, 0, p.axis(a)), p.pick(1, 1, 1, -1), p.chance(0.7)

    def change(old: np.ndarray) -> np.ndarray:
        part = part_beside(p, old, axis, 1 if is_single else p.detail.randint(2, 4), NAME_OF[a.dtype])
        return joined(p, "concat", [old, part][::order], axis)

    return versions(p, a, change)


OPERATIONS = [take, take, take, take, concat, concat, concat, stack, changed, updates, updates, appends]

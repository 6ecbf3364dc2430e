"""Making arrays, and moving their elements."""

import numpy as np

from .case import INTEGER, REAL, check, snake


@check("zerosLike onesLike fullLike")
def like(c, name):
    c.same(name, getattr(np, snake(name)), c.array(), *[3][:name == "fullLike"], **c.some(dtype=c.dtype()))


@check("flatten matrixTranspose")
def plain(c, name):
    c.same(name, np.ravel if name == "flatten" else np.matrix_transpose, c.array(special=True), zeros=True)


@check("tril triu")
def triangle(c, name):
    c.same(name, getattr(np, name), c.array(c.shape(2), special=True), k=c.between(-4, 4))


@check()
def expand_dims(c):
    a, count = c.array(), c.between(1, 2)
    c.same("expandDims", np.expand_dims, a, c.pick(c.axis(a.ndim + 1), c.axis_list(a.ndim + count, count)))


@check()
def squeeze(c):
    a = c.array(tuple(c.pick(1, 1, n) for n in c.shape(1)))
    ones = tuple(axis - a.ndim for axis in range(a.ndim) if a.shape[axis] == 1)
    c.same("squeeze", np.squeeze, a, axis=c.pick(ones, ones[:1], c.axes(a.ndim)))


@check()
def moveaxis(c):
    a = c.array(c.shape(1))
    count = c.between(1, a.ndim)
    lists = c.axis_list(a.ndim, count), c.axis_list(a.ndim, count)
    c.same("moveaxis", np.moveaxis, a, *c.pick(lists, (c.axis(a.ndim), c.axis(a.ndim))))


@check()
def flip(c):
    a = c.array(special=True)
    c.same("flip", np.flip, a, axis=c.axes(a.ndim), zeros=True)


@check()
def roll(c):
    a = c.array(special=True)
    axis = c.axes(a.ndim) or None
    shift = tuple(c.between(-9, 9) for _ in axis) if isinstance(axis, tuple) and c.chance() else c.between(-80, 80)
    c.same("roll", np.roll, a, shift, axis=axis, zeros=True)


@check()
def broadcast(c):
    shape = c.shape()
    arrays = [c.array(c.broadcastable(shape)) for _ in range(c.between(1, 3))]
    c.same("NDArray::broadcastArrays", lambda arrays: np.broadcast_arrays(*arrays), arrays)
    c.same("NDArray::broadcastShapes", lambda shapes: np.broadcast_shapes(*shapes), [a.shape for a in arrays])


@check()
def meshgrid(c):
    dtype = c.dtype()
    arrays = [c.array(c.shape(1, 1), dtype) for _ in range(c.between(1, 3))]
    c.same("NDArray::meshgrid", lambda arrays, **how: np.meshgrid(*arrays, **how), arrays, **c.some(indexing="ij"))


@check()
def tile(c):
    times = tuple(0 if c.rarely() else c.between(1, 3) for _ in range(c.between(0, 4)))
    c.same("tile", np.tile, c.array(c.shape(0, 3)), c.pick(times, times, 2))


@check()
def repeat(c):
    a = c.array(c.shape(1))
    axis = c.pick(None, c.axis(a.ndim))
    length = a.size if axis is None else a.shape[axis % a.ndim]
    counts = c.indices((c.pick(length, length, length, 1) + c.rarely(),), 4, negative=False)
    c.same("repeat", lambda a, n, axis: np.repeat(a, np.asarray(n, "i8"), axis), a,
           c.pick(counts, counts, c.between(0, 3)), axis=axis)


@check()
def concat(c):
    shape = c.shape(1)
    c.same("NDArray::concat", np.concat, [c.array(shape), c.array(shape)], axis=c.pick(None, c.axis(len(shape))))


@check()
def unstack(c):
    a = c.array(c.shape(1, 3))
    c.same("unstack", np.unstack, a, axis=c.axis(a.ndim))


@check()
def split(c):
    a = c.array(c.shape(1))
    cuts = [c.between(-5, 8) for _ in range(c.between(0, 3))]
    c.same("split", np.split, a, c.pick(cuts, sorted(cuts), c.between(1, 3)), axis=c.axis(a.ndim))


@check()
def pad(c):
    a, mode = c.array(c.shape(1, 3)), c.pick("constant", "edge", "reflect", "symmetric", "wrap")
    pairs = [(c.between(0, 9), c.between(0, 3)) for _ in a.shape]
    options = c.some(constant_values=7) if mode == "constant" else {}
    c.same("pad", np.pad, a, c.pick(pairs, pairs, pairs[0], 2), mode=mode, **options)


@check()
def sliding_window(c):
    a = c.array(c.shape(1, 3))
    axis = c.axes(a.ndim)
    axes = range(a.ndim) if axis is None else np.atleast_1d(axis)
    window = tuple(c.between(0 if c.rarely() else 1, max(1, min(a.shape[i % a.ndim], 4)) + c.rarely()) for i in axes)
    c.same("slidingWindow", np.lib.stride_tricks.sliding_window_view, a, window, axis=axis)


@check()
def index_string(c):
    a = c.array(c.shape(1))
    parts = [c.pick(":", "::-1", "1:", "-1", "0") for _ in range(c.between(0, a.ndim) + c.rarely())]
    for extra in c.pick(["..."], ["None"], ["...", "None"], ["None", "None", "..."]) + ["..."] * c.rarely():
        parts.insert(c.between(0, len(parts)), extra)
    c.same("{}[{}]", lambda a, index: np.asarray(eval(f"a[{index}]", {"a": a})), a, ", ".join(parts))


@check()
def diff(c):
    a = c.array(c.shape(1), small=not c.chance())
    axis = c.axis(a.ndim)
    end = c.array(tuple(2 if i == axis % a.ndim else n for i, n in enumerate(a.shape)), a.dtype)
    c.same("diff", np.diff, a, axis=axis, n=c.pick(0, 1, 1, 2, 3), ulps=8, scale=30, **c.some(prepend=end, append=end))


@check()
def take_along_axis(c):
    a = c.array(c.shape(1), c.pick(REAL, INTEGER, "c"))
    axis = c.axis(a.ndim)
    shape = tuple(c.between(1, 6) if i == axis % a.ndim else c.pick(n, n, 1) for i, n in enumerate(a.shape))
    indices = c.indices(shape if a.size else a.shape, a.shape[axis % a.ndim])
    c.same("takeAlongAxis", np.take_along_axis, a, indices, axis=axis)


@check()
def permutation(c):
    n = c.length()
    got = c.call("NDArray::permutation", n, seed=c.between(0, 99))
    c.compare([np.sort(got), c.again()], *[[np.arange(n), got]] * 2)

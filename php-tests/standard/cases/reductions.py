"""Reductions over lists of axes, with dtype:, skipNan: and ddof:."""

import numpy as np

from .case import ALL, INEXACT, REAL, check, largest, snake, wide


def oracle(name):
    def reduce(a, skip_nan=False, **options):
        return np.asarray(getattr(np, "nan" * skip_nan + name)(a, **options))
    return reduce


def given(c, kinds=ALL, **how):
    a = c.array(c.long_shape()[0] if c.rarely(0.2) else c.shape(), kinds, special=True, **how)
    return a, {"axis": c.axes(a.ndim), **c.some(keepdims=True)}


def result_type(c, a, kinds):
    """One that holds the values."""
    dtype = c.dtype("c" if a.dtype.kind == "c" else INEXACT if a.dtype.kind == "f" else kinds)
    return {"dtype": dtype} if c.chance(0.3) and dtype != "f2" else {}


@check("sum mean")
def total(c, name):
    a, options = given(c, small=name == "mean" and c.chance())
    options |= c.some(skip_nan=True) | result_type(c, a, "iufc" if name == "sum" else INEXACT)
    sizes = np.abs(np.nan_to_num(a.astype("c16"), posinf=0, neginf=0))
    c.same(name, oracle(name), a, ulps=8, **options,
           scale=lambda: getattr(np, name)(sizes, options["axis"], keepdims="keepdims" in options))


@check()
def prod(c):
    a = c.array(c.shape(0, 3), special=True)
    options = {"axis": c.axes(a.ndim)} | c.some(keepdims=True, skip_nan=True)
    if a.dtype.kind in INEXACT:
        a = c.stored((1 + a / 64).astype(a.dtype))
        options |= result_type(c, a, INEXACT)
    elif c.chance(0.3):
        options["dtype"] = c.dtype("iu")
    c.same("prod", oracle("prod"), a, ulps=4 + a.size, **options)


@check("var std")
def spread(c, name):
    def wanted(a, ddof=0, **options):
        # With too few values NumPy's nanvar() gives NaN, and its var() an infinity.
        skips = options.pop("skip_nan", False) and a.dtype.kind in INEXACT
        return oracle(name)(a, skips, ddof=ddof, **options)
    a, options = given(c, small=c.chance())
    options |= c.some(skip_nan=True, ddof=c.pick(1, 1, 0.5, 2))
    options |= {"dtype": c.dtype("f")} if a.dtype.kind != "c" and largest(a) < 99 and c.chance(0.2) else {}
    c.same(name, wanted, a, ulps=32, scale=0.1 * (options.get("dtype", a.dtype).kind in INEXACT), **options)


@check("min max")
def extreme(c, name):
    a, options = given(c, REAL)
    c.same(name, oracle(name), a, **options, **c.some(skip_nan=True))


@check("argmin argmax")
def position(c, name):
    def wanted(a, axis, skip_nan=False, **options):
        found = oracle(name)(a, skip_nan, axis=axis, **options)
        if not skip_nan:
            return found
        # NumPy takes a NaN for an infinity, and may then give its position.
        best = getattr(np, "nan" + name[3:])(wide(a), axis, keepdims=True)
        return np.asarray(np.argmax(a == best, axis, **options))
    a, options = given(c, REAL)
    options["axis"] = c.pick(None, c.axis(a.ndim)) if a.ndim else None
    c.same(name, wanted, a, **options, **c.some(skip_nan=True))


@check("any all countNonzero")
def tests(c, name):
    a, options = given(c)
    c.same(name, oracle(snake(name)), np.where(c.mask(a.shape), a, np.zeros_like(a)), **options)

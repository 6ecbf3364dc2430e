"""Distinct values, membership and searching."""

import numpy as np

from .case import ALL, REAL, check, wide


def with_ties(c, shape, kinds=ALL):
    pool = c.array((c.pick(3, 50, 5000, 100000),), kinds, special=True)
    return np.asarray(c.rng.choice(pool, shape))


@check("uniqueValues uniqueCounts uniqueInverse uniqueAll")
def unique(c, name):
    def wanted(a, equal_nan=False):
        values, indices, inverse, counts = np.unique(a, True, True, True, equal_nan=equal_nan)
        return {"uniqueValues": values, "uniqueCounts": [values, counts], "uniqueInverse": [values, inverse],
                "uniqueAll": [values, indices, inverse, counts]}[name]
    c.same(name, wanted, with_ties(c, c.shape() if c.rarely(0.4) else (c.length(),)), **c.some(equal_nan=True))


@check()
def isin(c):
    a = with_ties(c, c.shape() if c.rarely(0.5) else (c.length(),))
    members = c.array(c.pick((0,), (3,), (9,), (4, 50), (3000,)), a.dtype if c.chance(0.8) else ALL, special=True)
    if a.size and members.dtype == a.dtype:
        members = np.where(c.mask(members.shape), c.rng.choice(a.ravel(), members.shape), members)
    c.same("isin", np.isin, a, 2 if c.rarely(0.1) else members, **c.some(invert=True))


@check()
def searchsorted(c):
    a = with_ties(c, (c.length(),), REAL)
    queries = c.array(c.shape() if c.rarely(0.5) else (c.length(),), a.dtype if c.chance(0.8) else REAL, special=True)
    if a.size and queries.dtype == a.dtype:
        queries = np.where(c.mask(queries.shape), c.rng.choice(a, queries.shape), queries)
    a, options = c.pick((np.sort(a), {}), (np.sort(a), {}), (a, {"sorter": np.argsort(a)}))
    c.same("searchsorted", lambda *given, **how: np.asarray(np.searchsorted(*given, **how)), a,
           c.pick(2, -1, 0.5, 1000) if c.rarely(0.15) else queries, **options, **c.some(side="right"))


@check()
def smallest(c):
    def wanted(a, k, axis, largest):
        order = np.argsort(wide(a), axis, stable=True).take(range(k), axis)
        return np.take_along_axis(a, order, axis), order
    shape, axis = c.long_shape()
    a = with_ties(c, tuple(n or 1 for n in shape), REAL)
    c.same("topk", wanted, a, min(c.pick(1, 5, 300), a.shape[axis % a.ndim]), axis=axis, largest=False)


@check()
def largest_numbers(c):
    def wanted(a, k, axis, skip_nan):
        order = np.argsort(-wide(a), axis, stable=True).take(range(k), axis)
        return np.take_along_axis(a, order, axis), order
    shape, axis = c.long_shape()
    a = with_ties(c, tuple(n or 1 for n in shape), "f")
    c.same("topk", wanted, a, min(c.pick(1, 5, 300), a.shape[axis % a.ndim]), axis=axis, skip_nan=True)

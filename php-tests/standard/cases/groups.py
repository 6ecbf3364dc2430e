"""Sums, means and extremes by group."""

import numpy as np

from .case import ALL, INEXACT, REAL, check, largest, need, wide


def by_group(name, a, groups, count=None, skip_nan=False):
    groups = groups.astype("i8")
    if groups.shape != a.shape[:1] or (groups < 0).any() or count is not None and (groups >= count).any():
        raise ValueError("bad groups")
    shape = (groups.max(initial=-1) + 1 if count is None else count, *a.shape[1:])

    def fold(how, start, values, dtype):
        results = np.full(shape, start, dtype)
        how.at(results, groups, values.astype(dtype))
        return results
    counts = (a == a) | (not skip_nan)
    sizes, values = fold(np.add, 0, counts, "i8"), np.where(counts, a, np.zeros_like(a))
    if name == "sumBy":
        return fold(np.add, 0, values, wide(a.flat[:0].sum().dtype)).astype(a.flat[:0].sum().dtype)
    if name == "meanBy":
        return (fold(np.add, 0, values, np.promote_types(a.dtype, "f8")) / sizes).astype(a.flat[:0].mean().dtype)
    is_min = name == "minBy"
    limits = {"f": (-np.inf, np.inf), "b": (0, 1)}.get(a.dtype.kind) or (np.iinfo(a.dtype).min, np.iinfo(a.dtype).max)
    far = a.dtype.type(limits[is_min])
    extremes = fold(np.minimum if is_min else np.maximum, far, np.where(counts, a, far), a.dtype)
    return np.where(sizes > 0, extremes, np.nan) if a.dtype.kind == "f" else extremes


@check(*(f"{name}.{count}" for name in ("sumBy", "meanBy", "minBy", "maxBy") for count in ("few", "100", "many")))
def grouped(c, name):
    name, count = name.split(".")
    count = {"few": c.pick(1, 3, 10, 16, 17, 32), "100": c.pick(33, 100), "many": c.pick(5000, 100000)}[count]
    shape = (c.length(), *c.pick((), (), (3,), (2, 5), *[(0,)] * c.rarely()))
    a = c.array(shape, ALL if name in "sumBy meanBy" else REAL, special=True)
    groups = c.indices((len(a) + c.rarely(0.02),), count, negative=False)
    groups = np.sort(groups) if c.chance(0.2) else groups
    if a.dtype.kind in INEXACT and a.dtype != "f2" and len(a) == len(groups) and c.chance(0.3):
        # A small group's sum keeps its digits beside a large one's.
        a = c.stored((a.T * 10.0 ** (groups % 5 * 10.0 - 20)).T.astype(a.dtype))
    options = c.some(count=count + c.pick(0, 2), skip_nan=True)
    sizes = np.abs(np.nan_to_num(a.astype("c16"), posinf=0, neginf=0))
    got = c.same(name, lambda *given, **how: by_group(name, *given, **how), a, groups, **options,
                 ulps=(4 + (len(a) ** 0.5 if a.real.dtype == "f8" else 4)) * (name in "sumBy meanBy"),
                 scale=lambda: np.nan_to_num(by_group(name, sizes, groups, **options)))
    need(got is None or got.tobytes() == c.again().tobytes(), "a second run gives other bits")


@check()
def bincount(c):
    def counted(a, minlength=0, weights=None):
        counts = np.bincount(a.astype("i8"), weights, minlength)
        return counts if weights is None else counts.astype(weights.dtype if weights.dtype.kind == "f" else "f8")
    a = c.indices((c.length(),), c.pick(5, 100, 50000), negative=False)
    weights = c.array((len(a) + c.rarely(),), REAL, special=True, small=True)
    c.same("bincount", counted, a, weights=weights, **c.some(minlength=70), ulps=8, scale=1 + len(a) / 10)


@check("medianBy quantileBy")
def quantiles(c, name):
    def wanted(a, groups, q=0.5, count=None, skip_nan=False):
        count = len(by_group("sumBy", a, groups, count))
        found = np.full((*np.shape(q), count, *a.shape[1:]), np.nan)
        for group in np.unique(groups):
            rows = a[groups == group].astype("f8")
            found[(*[slice(None)] * np.ndim(q), group)] = (np.nanquantile if skip_nan else np.quantile)(rows, q, 0)
        return found.astype(a.dtype if a.dtype.kind == "f" else "f8")
    a = c.array((c.length(), *c.pick((), (), (3,), (2, 2))), REAL, special=True)
    a = np.where(np.isinf(a), np.nan, a) if a.dtype.kind == "f" else a
    count = c.pick(1, 7, 300)
    q = [c.pick(0.0, 1.0, c.random.random(), [0.125, 0.5, 1.0])][:name == "quantileBy"]
    c.same(name, wanted, a, c.indices((len(a),), count, negative=False), *q, **c.some(count=count + 2, skip_nan=True),
           ulps=4, scale=largest(a))

"""Quantiles, histograms and covariances."""

import numpy as np

from .case import REAL, check, largest, wide


@check("median quantile")
def quantile(c, name):
    def wanted(a, q=0.5, skip_nan=False, axis=None, keepdims=False):
        shape = np.shape(q) + a.sum(axis, keepdims=keepdims).shape
        dtype = a.dtype if a.dtype.kind == "f" else "f8"
        if a.size == 0 and np.all(np.abs(np.subtract(q, 0.5)) <= 0.5):
            return np.full(shape, np.nan, dtype)
        # NumPy's interpolation makes NaN of an infinity, so a huge number stands for it.
        values = np.nan_to_num(a.astype("f8"), nan=np.nan, posinf=1e300, neginf=-1e300)
        found = (np.nanquantile if skip_nan else np.quantile)(values, q, axis, keepdims=keepdims)
        return np.where(np.abs(found) > 1e200, found * np.inf, found).astype(dtype).reshape(shape)
    a = c.array(c.long_shape()[0] if c.chance(0.4) else c.shape(), REAL, special=True)
    a = np.where(a == -np.inf, np.inf, a) if a.dtype.kind == "f" else a
    axis = c.axes(a.ndim) if a.size < 9999 else c.pick(None, int(np.argmax(a.shape)))
    q = [1.5 if c.rarely() else c.pick(0.0, 1.0, 0.25, c.random.random(), [0.125, 0.5, 1.0])][:name == "quantile"]
    c.same(name, wanted, a, *q, axis=axis, **c.some(keepdims=True, skip_nan=True), ulps=4, scale=largest(a))


@check()
def histogram(c):
    """The edges are NumPy's but for a rounding, and the counts are exactly those between them."""
    a = c.array(c.long_shape()[0], c.dtype("iuf", bfloat=False), special=c.chance(0.3), small=True)
    options = c.some(bins=c.pick(1, 7, 16, 255, 256, 1000) if a.dtype != "f2" else 8,
                     range=(2, -2) if c.rarely() else c.pick((-2, 2), (0.1, 3.3), (1, 1)))
    bounds = c.same("{}->histogram(" + "{}, " * len(options) + ")[1]", np.histogram_bin_edges, a, **options,
                    ulps=2, scale=10)
    if bounds is not None:
        counts = np.histogram(a.astype("f8"), wide(bounds))[0]
        c.compare(c.call("histogram", a, **options)[0], counts, counts)


@check()
def histogram_between(c):
    a = c.array(c.long_shape()[0], "iuf", special=True, small=True)
    edges = c.array((c.pick(2, 5, 300),), a.dtype if c.chance() else "iuf", small=True)
    c.same("histogram", np.histogram, a, bins=edges if c.rarely() else np.sort(edges))


@check("cov corrcoef")
def covariance(c, name):
    def wanted(a, other=None, **options):
        dtype = np.result_type(a, a if other is None else other)
        return np.asarray(getattr(np, name)(a, other, **options)).astype(dtype if dtype.kind in "fc" else "f8")
    count, rowvar = c.pick(7, 30, 1000), c.chance()
    shapes = [c.pick((count,), (n, count) if rowvar else (count, n)) for n in (c.pick(2, 3, 20), 2)]
    a = c.array(shapes[0], "iufc", small=True)
    a = c.stored(a + 100) if c.chance(0.3) else a
    options = c.some(other=c.array(shapes[1], a.dtype, small=True)) | (c.some(ddof=0) if name == "cov" else {})
    c.same(name, wanted, a, rowvar=rowvar, **options, ulps=32, scale=10 if name == "cov" else 1)

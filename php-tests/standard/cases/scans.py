"""Running sums and products, and folds of a user's expression."""

import numpy as np

from .case import INEXACT, check, wide


@check("cumsum cumprod")
def running(c, name):
    def wanted(a, axis, **options):
        a, axis = (a.ravel(), 0) if axis is None else (a, axis)
        return (np.cumulative_sum if name == "cumsum" else np.cumulative_prod)(a, axis=axis, **options)
    shape, axis = c.long_shape()
    a, axis = c.array(shape, special=True), c.pick(axis, axis, axis, None)
    options = c.some(include_initial=True)
    if c.chance(0.3):
        options["dtype"] = c.dtype(a.dtype.kind if a.dtype.kind in INEXACT else "iu")
        a = c.stored(a.astype(options["dtype"]).astype(a.dtype))
    length = a.size if axis is None else shape[axis % a.ndim]
    if name == "cumsum":
        sizes = np.abs(np.nan_to_num(wide(a), posinf=0, neginf=0))
        c.same(name, wanted, a, axis=axis, **options, ulps=16 + length**0.5 / 4,
               scale=lambda: wanted(sizes, axis, include_initial="include_initial" in options))
    else:
        # Long products must neither overflow nor end as 0.
        a = c.stored(np.exp(a / 256).astype(a.dtype)) if a.dtype.kind in INEXACT else a | (a.dtype.kind != "b")
        a = c.stored(a.astype(options.get("dtype", a.dtype)).astype(a.dtype))
        c.same(name, wanted, a, axis=axis, **options, ulps=4 + length)


def affine(a, b):
    """Composes x -> m x + k on 8 bits, with m in the second byte: it does not commute."""
    return ((a >> 8) * (b >> 8) & 255) << 8 | ((a & 255) * (b >> 8) + (b & 255)) & 255


EXPRESSIONS = {
    "commuting": [("max(a, b)", np.maximum, "iuf"), ("a ^ b", np.bitwise_xor, "iu"), ("a + b", np.add, "u")],
    "ordered": [("b != 0 ? b : a", lambda a, b: np.where(b != 0, b, a), "biuf"), ("a", lambda a, b: a, "iuf")]
    + [("((a >> 8) * (b >> 8) & 255) << 8 | (((a & 255) * (b >> 8) + (b & 255)) & 255)", affine, None)] * 3,
}


@check(*(f"{name}.{kind}" for name in ("reduceWith", "scanWith") for kind in EXPRESSIONS))
def custom(c, name):
    name, kind = name.split(".")
    expression, merge, kinds = c.pick(*EXPRESSIONS[kind])

    def wanted(a, _, axis, initial=None):
        a = a.flatten() if axis is None else np.moveaxis(a, axis, 0).copy()
        if initial is not None:
            a = np.concatenate([np.full((1, *a.shape[1:]), initial, a.dtype), a])
        for step in (1 << i for i in range(len(a).bit_length())):
            a[step:] = merge(a[:-step], a[step:]).copy()
        return np.asarray(a[-1]) if name == "reduceWith" else np.moveaxis(a[initial is not None:], 0, axis or 0)
    shape, axis = c.long_shape()
    if kinds:
        a = c.array(shape, kinds)
        a = np.where(c.mask(shape), a, np.zeros_like(a))
        a = a if c.expressions == "all" else a.astype(c.single(a.dtype))
    else:
        a = c.rng.integers(0, 1 << 16, shape, "i4") | 256
    initial = True if a.dtype == bool else 3 if kinds else 773
    c.same(name, wanted, a, expression, axis=c.pick(axis, axis, axis, None), **c.some(initial=initial))

"""Fourier transforms."""

import numpy as np

from .case import ALL, REAL, check, largest, wide

SHORT = 1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 16, 17, 30, 31, 49, 64, 97, 100, 121, 128, 210, 256, 360, 509, 512, 1000
LONG = 1024, 2048, 2187, 4096, 4099, 5000, 8192, 10007, 15625, 20014, 30030, 2**15, 65537, 100000, 2**17, 2**20


def transform(c, name, shape, **options):
    def wanted(a, **options):
        return getattr(np.fft, name)(a.astype("f4") if a.dtype == "f2" else a, **options)
    a = c.array(shape, c.dtype(REAL if name in ("rfft", "rfftn", "ihfft") and not c.rarely() else ALL, False),
                small=True)
    options |= c.some(norm="both" if c.rarely() else c.pick("backward", "ortho", "forward"))
    # Noise gives the size of a result in which nothing cancels.
    c.same(f"FFT::{name}", wanted, a, **options, ulps=8,
           scale=lambda: max(largest(wanted(x, **options)) for x in (wide(a), c.rng.normal(0, 2, shape))))


@check("fft ifft rfft irfft hfft ihfft")
def one_axis(c, name):
    before, after = c.pick((), (), (3,), (70,), (2, 3)), c.pick((), (), (2,), (33,))
    shape = (*before, 0 if c.rarely(0.02) else c.pick(*SHORT), *after, *[0] * c.rarely(0.02))
    axis = c.axis(len(shape)) if c.rarely() else c.pick(len(before), len(before) - len(shape))
    transform(c, name, shape, axis=axis, **c.some(n=0 if c.rarely() else c.pick(*SHORT)))


@check("long.power long.prime long.any")
def long(c, name):
    length = {"long.power": 2**15, "long.prime": 10007}.get(name) or c.pick(*LONG[:13 if c.is_sample else None])
    shape, axis = c.pick(((length,), 0), ((2, length), 1), ((length, 3), 0)) if length < 2**20 else ((length,), 0)
    transform(c, c.pick("fft", "ifft", "rfft", "irfft"), shape, axis=axis)


@check("fftn ifftn rfftn irfftn")
def several_axes(c, name):
    shape = tuple(c.pick(*SHORT[1:18]) for _ in range(c.between(1, 3)))
    axes = c.axis_list(len(shape), c.between(1, len(shape)))[:len(shape)]
    axes = tuple(dict.fromkeys(axes))
    lengths = tuple(c.pick(-1, *SHORT[:14]) for _ in axes)
    transform(c, name, shape, **c.pick({}, {"axes": axes}, {"axes": axes, "s": lengths}))


@check("fftfreq rfftfreq")
def frequencies(c, name):
    c.same(f"FFT::{name}", getattr(np.fft, name), c.pick(*SHORT), **c.some(d=c.pick(0.1, 2.0)), ulps=2)


@check("fftshift ifftshift")
def shift(c, name):
    a = c.array(c.shape(1))
    axes = c.axes(a.ndim) or None
    # NumPy shifts twice along an axis that is named twice, and we refuse that.
    is_repeated = isinstance(axes, (list, tuple)) and len({axis % a.ndim for axis in axes}) < len(axes)
    c.same(f"FFT::{name}", getattr(np.fft, name), a, axes=None if is_repeated else axes)

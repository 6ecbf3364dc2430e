"""The fixed works of linear algebra and Fourier transforms. Their matrices are well conditioned."""

import math
from typing import Callable

from work import Work


def begin(w: Work, *shape: int, dtype: str = "Float32") -> str:
    """The source of the first input's values."""
    w.dtype, w.layout, w.shape = dtype, "dense", list(shape)
    return w.source(w.shape, "Float32", "dense", (-2, 2), "97")


def side(w: Work) -> int:
    return 4096 if w.on_gpu else 1024


def system(w: Work, batch: list[int], n: int) -> str:
    """The large elements lie off the diagonal, so that rows have to be exchanged."""
    large = f"eye({n}, {n}, 0, Float32).flip(0) * {max(20, 4 * math.isqrt(n))}"
    a = w.add_input(f"({begin(w, *batch, n, n)} + {large}).eval()")
    return f"solve({a}, {w.array([*batch, n, 1] if batch else [n])})"


def solve(w: Work) -> str:
    return system(w, [], side(w))


def small_systems(w: Work) -> str:
    return system(w, [10**5], 8)


def cholesky(w: Work) -> str:
    n = side(w)
    a = w.add_input(f"a = {begin(w, n, n)}\n(a + a.transpose() + eye({n}, {n}, 0, Float32) * {n}).eval()")
    return f"cholesky({a})"


def lstsq(w: Work) -> str:
    begin(w, 10**6, 64)
    w.tolerance = 2e-3
    return f"lstsq({w.array()}, {w.array([10**6])})"


def svd(w: Work) -> str:
    """Columns of different scales keep the singular values apart, which fixes each vector but for its sign."""
    w.tolerance, w.is_signless = 2e-3, True
    a = w.add_input(f"({begin(w, 10**6, 64)} * arange(8, 72, 1, Float32)).eval()")
    return f"u, s, vh = svd({a}, False)\nu, s, vh"


def signal(w: Work, *shape: int) -> str:
    real = begin(w, *shape, dtype="Complex64")
    return w.add_input(f"complex({real}, {w.source(w.shape, 'Float32', 'dense', (-2, 2), '98')}).eval()")


def long_fft(w: Work) -> str:
    return f"fft({signal(w, 2**24)})"


def square_fft(w: Work) -> str:
    return f"fftn({signal(w, 4096, 4096)})"


def short_ffts(w: Work) -> str:
    return f"fft({signal(w, 10**4, 1000)})"


ALGEBRA: list[Callable[[Work], str]] = [solve, cholesky, lstsq, svd, small_systems, long_fft, square_fft, short_ffts]

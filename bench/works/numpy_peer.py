"""NDArray's operations as a user of NumPy would write them."""

from typing import Callable

import numpy as np

SAME_NAME = """abs exp log log1p tanh sin cos atan sqrt maximum where clip transpose reshape flip take stack cumsum sort
    bincount copy arange nonzero searchsorted median histogram"""
REDUCTIONS = "sum prod mean var std min max argmin argmax any all"
DTYPES = "Bool Int8 Int16 Int32 Int64 UInt8 Float16 Float32 Float64"


def topk(x: np.ndarray, k: int, axis: int) -> tuple[np.ndarray, np.ndarray]:
    if k == 1:
        positions = x.argmax(axis, keepdims=True)
    else:
        best = np.argpartition(x, -k, axis)[(slice(None),) * axis + (slice(-k, None),)]
        positions = np.take_along_axis(best, np.flip(np.take_along_axis(x, best, axis).argsort(axis), axis), axis)
    return np.take_along_axis(x, positions, axis), positions


def matmul(x: np.ndarray, y: np.ndarray, dtype: np.dtype | None = None) -> np.ndarray:
    """BLAS has no halves or integers, and NumPy's own loop for them is a hundred times slower than a cast."""
    working = np.promote_types(x.dtype, "f")
    return (x.astype(working, copy=False) @ y.astype(working, copy=False)).astype(dtype or x.dtype, copy=False)


def totals(x: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """Column by column, bincount() is faster than add.at()."""
    return np.bincount(groups, x, count) if x.ndim == 1 else np.stack([totals(part, groups, count) for part in x.T], 1)


def sum_by(x: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    return totals(x, groups, count).astype(x.dtype if x.dtype.kind == "f" else np.int64, copy=False)


def mean_by(x: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    return (totals(x, groups, count).T / np.bincount(groups, minlength=count)).T.astype(x.dtype, copy=False)


def extreme_by(function: np.ufunc, limit: str) -> Callable:
    def reduce(x: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
        empty = np.nan if x.dtype.kind == "f" else getattr(np.iinfo(x.dtype), limit)
        extremes = np.full((*x.shape[1:], count), empty, x.dtype)
        for row, column in zip(np.atleast_2d(extremes), np.atleast_2d(x.T)):
            function.at(row, groups, column)
        return extremes.T

    return reduce


def reduction(function: Callable) -> Callable:
    return lambda x, axis, keepdims=False: function(x, axis=axis, keepdims=keepdims)


def floats(draw: Callable) -> Callable:
    """NumPy draws no halves."""
    return lambda shape, _, __, dtype: draw(shape, np.promote_types(dtype, "f")).astype(dtype, copy=False)


class NumPy:
    def __init__(self) -> None:
        self.name = f"NumPy {np.__version__}"
        numbers = np.random.default_rng(0)
        self.operations = {
            **{name: getattr(np, name) for name in SAME_NAME.split()},
            **{name: reduction(getattr(np, name)) for name in REDUCTIONS.split()},
            **{name: np.dtype(name.lower()) for name in DTYPES.split()},
            "lt": np.less, "gt": np.greater, "ge": np.greater_equal, "ne": np.not_equal,
            "concat": np.concatenate,
            "astype": lambda x, dtype: x.astype(dtype, copy=False),
            "argsort": lambda x, axis: x.argsort(axis, kind="stable"),
            "topk": topk,
            "matmul": matmul,
            "sumBy": sum_by, "meanBy": mean_by,
            "minBy": extreme_by(np.fmin, "max"), "maxBy": extreme_by(np.fmax, "min"),
            "uniqueValues": np.unique, "uniqueCounts": np.unique_counts, "uniqueInverse": np.unique_inverse,
            "quantile": lambda x, q, axis: np.quantile(x, q, axis).astype(x.dtype, copy=False),
            "solve": np.linalg.solve, "cholesky": np.linalg.cholesky, "svd": np.linalg.svd,
            "lstsq": lambda a, b: np.linalg.lstsq(a, b)[0],
            "complex": lambda real, imaginary: real + 1j * imaginary,
            "fft": np.fft.fft, "fftn": np.fft.fftn,
            "uniform": floats(numbers.random),
            "normal": floats(numbers.standard_normal),
            "integers": lambda shape, low, high, dtype: numbers.integers(low, high, shape, dtype, endpoint=True),
            "linspace": lambda start, stop, count, _, dtype: np.linspace(start, stop, count, dtype=dtype),
            "eye": np.eye,
        }

    def wait(self) -> None:
        pass

    def elements(self, x: np.ndarray, coordinates: tuple[np.ndarray, ...]) -> np.ndarray:
        return np.atleast_1d(x)[coordinates]

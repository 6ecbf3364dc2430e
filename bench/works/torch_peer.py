"""NDArray's operations as a user of eager PyTorch would write them."""

import math
from typing import Callable

import numpy as np
import torch

from numpy_peer import DTYPES

SAME_NAME = "abs exp log log1p tanh sin cos atan sqrt maximum where clip reshape stack concat bincount lt gt ge ne"
REDUCTIONS = dict(
    sum="sum", prod="prod", mean="mean", min="amin", max="amax", argmin="argmin", argmax="argmax", any="any", all="all",
    var="var", std="std",
)


def reduction(name: str) -> Callable:
    function, options = getattr(torch, name), {"correction": 0} if name in ("var", "std") else {}

    def reduce(x: torch.Tensor, axis: int | None, keepdims: bool = False) -> torch.Tensor:
        return function(x, **options) if axis is None else function(x, dim=axis, keepdim=keepdims, **options)

    return reduce


def matmul(x: torch.Tensor, y: torch.Tensor, dtype: torch.dtype | None = None) -> torch.Tensor:
    if dtype is None:
        return x @ y
    is_plain = x.ndim == y.ndim == 2 and x.is_contiguous() and (y.is_contiguous() or y.T.is_contiguous())
    if is_plain and len(x) > 16 and all(length % 16 == 0 for length in y.shape) and len(x) % 8 == 0:
        return torch._int_mm(x, y)
    return (x.float() @ y.float()).to(dtype)


def sum_by(x: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
    x = x if x.is_floating_point() else x.long()
    return x.new_zeros((count, *x.shape[1:])).index_add_(0, groups, x)


def mean_by(x: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
    return sum_by(x, groups, count) / groups.bincount(minlength=count).view(-1, *[1] * (x.ndim - 1))


def extreme_by(name: str, limit: str) -> Callable:
    def reduce(x: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
        empty = torch.nan if x.is_floating_point() else getattr(torch.iinfo(x.dtype), limit)
        places = groups.long().view(-1, *[1] * (x.ndim - 1)).expand_as(x)
        return x.new_full((count, *x.shape[1:]), empty).scatter_reduce_(0, places, x, name, include_self=False)

    return reduce


def quantile(x: torch.Tensor, q: float | list[float], axis: int | None) -> torch.Tensor:
    """torch.quantile() refuses more than 2^24 values."""
    if x.numel() <= 2**24:
        return x.quantile(x.new_tensor(q) if isinstance(q, list) else q, axis)
    ordered = (x.flatten() if axis is None else x).sort(axis or 0).values.movedim(axis or 0, 0)
    places = np.atleast_1d(q) * (len(ordered) - 1)
    values = [ordered[int(at)].lerp(ordered[math.ceil(at)], float(at % 1)) for at in places]
    return torch.stack(values) if isinstance(q, list) else values[0]


def histogram(x: torch.Tensor, bins: int, between: list[float] | None) -> tuple[torch.Tensor, None]:
    """CUDA has only histc(), which gives no edges."""
    return (x if x.is_floating_point() else x.float()).histc(bins, *(between or ())).long(), None


def svd(x: torch.Tensor, full_matrices: bool) -> tuple[torch.Tensor, ...]:
    """cuSOLVER refuses some very tall matrices."""
    try:
        return torch.linalg.svd(x, full_matrices)
    except RuntimeError:
        q, r = torch.linalg.qr(x)
        u, s, vh = torch.linalg.svd(r)
        return q @ u, s, vh


class PyTorch:
    def __init__(self, device: str) -> None:
        self.name = f"PyTorch {torch.__version__} on {torch.cuda.get_device_name() if device == 'cuda' else device}"
        self.wait = torch.cuda.synchronize if device == "cuda" else lambda: None
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
        on = {"device": torch.device(device)}
        self.operations = {
            **{name: getattr(torch, name) for name in SAME_NAME.split()},
            **{name: reduction(theirs) for name, theirs in REDUCTIONS.items()},
            **{name: getattr(torch, name.lower()) for name in [*DTYPES.split(), "BFloat16"]},
            "astype": torch.Tensor.to,
            "copy": torch.clone,
            "transpose": lambda x, axes=None: x.permute(axes or [*range(x.ndim)][::-1]),
            "flip": lambda x, axis: x.flip(axis),
            "take": lambda x, indexes, axis: x.take(indexes) if axis is None else x.index_select(axis, indexes),
            "cumsum": lambda x, axis: x.flatten().cumsum(0) if axis is None else x.cumsum(axis),
            "sort": lambda x, axis: x.sort(axis).values,
            "argsort": lambda x, axis: x.argsort(dim=axis, stable=True),
            "topk": torch.topk,
            "matmul": matmul,
            "nonzero": lambda x: x.nonzero(as_tuple=True),
            "sumBy": sum_by, "meanBy": mean_by, "minBy": extreme_by("amin", "max"), "maxBy": extreme_by("amax", "min"),
            "uniqueValues": torch.unique,
            "uniqueCounts": lambda x: x.unique(return_counts=True),
            "uniqueInverse": lambda x: x.unique(return_inverse=True),
            "searchsorted": lambda edges, x, side: torch.searchsorted(edges, x, side=side),
            "quantile": quantile,
            # torch.median() does not average the two middle values.
            "median": lambda x, axis: quantile(x, 0.5, axis),
            "histogram": histogram,
            "solve": torch.linalg.solve, "cholesky": torch.linalg.cholesky, "svd": svd,
            "lstsq": lambda a, b: torch.linalg.lstsq(a, b).solution,
            "complex": torch.complex, "fft": torch.fft.fft, "fftn": torch.fft.fftn,
            "conv2d": torch.nn.functional.conv2d,
            "attention": torch.nn.functional.scaled_dot_product_attention,
            "maxPool2d": torch.nn.functional.max_pool2d,
            "avgPool2d": torch.nn.functional.avg_pool2d,
            "uniform": lambda shape, _, __, dtype: torch.rand(shape, dtype=dtype, **on),
            "normal": lambda shape, _, __, dtype: torch.randn(shape, dtype=dtype, **on),
            "integers": lambda shape, low, high, dtype: torch.randint(low, high + 1, shape, dtype=dtype, **on),
            "arange": lambda start, stop, step, dtype: torch.arange(start, stop, step, dtype=dtype, **on),
            "linspace": lambda start, stop, count, _, dtype: torch.linspace(start, stop, count, dtype=dtype, **on),
            "eye": lambda rows, columns, _, dtype: torch.eye(rows, columns, dtype=dtype, **on),
        }

    def elements(self, x: torch.Tensor, coordinates: tuple[np.ndarray, ...]) -> np.ndarray:
        picked = torch.atleast_1d(x)[tuple(torch.tensor(part, device=x.device) for part in coordinates)]
        return (picked.float() if x.dtype == torch.bfloat16 else picked).cpu().numpy()

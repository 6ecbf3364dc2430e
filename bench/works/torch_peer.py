"""NDArray's operations as a user of eager PyTorch would write them."""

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
            "conv2d": torch.nn.functional.conv2d,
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

"""Prints a group's calls of OpenCL\\NN with their answers, a line of JSON each: cases.py GROUP

Each new kernel costs a compile, so the cases vary their sizes more than their structure.
"""

import base64
import json
import sys
from dataclasses import dataclass

import numpy as np

import formulas

chance = np.random.default_rng(1)
TOLERANCES = dict(Float64=1e-12, Float32=2e-5, Float16=2e-3, BFloat16=1.6e-2)


@dataclass
class View:
    """An operand that PHP makes from the stored array by an index and a transposition."""

    stored: np.ndarray
    index: str = "..."
    axes: tuple | None = None

    def values(self):
        picked = eval(f"stored[{self.index}]", {"stored": self.stored})
        return picked.transpose(self.axes) if self.axes else picked


def made(*shape):
    """Sixteenths within 4, which every float type holds exactly."""
    return (chance.normal(size=shape) * 16).round().clip(-64, 64) / 16


def some(*shape):
    return chance.random(shape) < 0.7


def layers():
    for shape in (5, 37), (1, 1), (0, 7), (3, 0):
        yield "relu", "Float32", dict(x=made(*shape))
    wide = np.array([-np.inf, np.nan, -100, -20, 0, 20, 100, 2.0**60, *made(31)])
    yield "relu", "Float32", dict(x=wide)
    yield "silu", "Float32", dict(x=wide[1:])
    yield "gelu", "Float32", dict(x=wide[1:])
    yield "gelu", "Float32", dict(x=wide[1:], approximate="tanh")
    yield "silu", "BFloat16", dict(x=View(made(7, 20), "::-1, ::3"))
    yield "gelu", "Float16", dict(x=made(7, 20))
    yield "gelu", "Float64", dict(x=made(7, 20))

    yield "linear", "Float32", dict(x=made(2, 13, 37), weight=made(19, 37), bias=made(19))
    yield "linear", "Float32", dict(x=made(37), weight=View(made(37, 19), axes=(1, 0)))
    yield "linear", "Float16", dict(x=made(13, 300), weight=made(19, 300), bias=made(19))
    yield "linear", "Float32", dict(x=made(0, 37), weight=made(19, 37), bias=made(19))

    masked = np.where(some(5, 37), made(5, 37) * 64, -np.inf)
    for function in "softmax", "logSoftmax":
        yield function, "Float32", dict(x=masked)
        yield function, "Float32", dict(x=made(0, 37))
        yield function, "Float32", dict(x=made(3, 0))
    yield "softmax", "Float16", dict(x=made(3, 701, 5), axis=1)
    yield "logSoftmax", "Float64", dict(x=View(made(37, 5), axes=(1, 0)))

    yield "layerNorm", "Float32", dict(x=made(2, 5, 37) + 10, weight=made(37), bias=made(37))
    yield "layerNorm", "Float32", dict(x=made(0, 5, 37), weight=made(37), bias=made(37))
    yield "layerNorm", "Float16", dict(x=made(5, 301) * 256, eps=0.5)
    yield "rmsNorm", "Float32", dict(x=View(made(5, 74), ":, ::2"), weight=made(37), eps=0.5)
    yield "rmsNorm", "BFloat16", dict(x=made(5, 301))
    statistics = dict(mean=made(3), var=abs(made(3)))
    yield "batchNorm", "Float32", dict(x=made(2, 3, 5, 7), **statistics, weight=made(3), bias=made(3))
    yield "batchNorm", "Float16", dict(x=made(7, 3), **statistics, eps=0.5)
    yield "batchNorm", "Float32", dict(x=made(0, 3, 5), **statistics)

    for mode, antialias in ("nearest", False), ("bilinear", False), ("bicubic", False), ("bicubic", True):
        for size in [29, 41], [5, 7]:
            yield "interpolate", "Float32", dict(x=made(2, 3, 13, 18), size=size, mode=mode, antialias=antialias)
    yield "interpolate", "Float16", dict(x=View(made(1, 13, 18, 3), axes=(0, 3, 1, 2)), size=5, mode="bilinear",
                                         antialias=True)
    yield "interpolate", "Float32", dict(x=made(0, 3, 13, 18), size=4)


def operands(queries, keys, depth, value_depth=None, heads=3, key_heads=None):
    shared = (2, key_heads or heads, keys)
    return dict(q=made(2, heads, queries, depth), k=made(*shared, depth), v=made(*shared, value_depth or depth))


def attention():
    for queries, keys in (1, 1), (1, 700), (13, 13), (700, 67), (0, 5), (5, 0):
        yield "attention", "Float32", operands(queries, keys, 32)
    yield "attention", "Float32", operands(13, 21, 32, heads=6, key_heads=2) | dict(scale=4.0)
    yield "attention", "Float32", dict(q=made(5, 1), k=made(9, 1), v=made(9, 1))
    yield "attention", "Float32", operands(19, 35, 300, 7)
    for queries, keys in (70, 70), (19, 130), (130, 19):
        yield "attention", "Float32", operands(queries, keys, 32) | dict(causal=True)

    # The first sentence sees nothing, and the second nothing in its first hundred keys.
    padding = np.arange(130) >= np.reshape([130, 100], (2, 1, 1, 1))
    rows = some(19, 130) & (np.arange(19) != 4)[:, None]
    for mask in padding, rows, some(2, 3, 19, 130), some(19, 1), np.where(rows, made(3, 19, 130), -np.inf):
        yield "attention", "Float32", operands(19, 130, 32) | dict(mask=mask)

    split = dict(q=View(made(2, 35, 3, 64), axes=(0, 2, 1, 3)), k=View(made(2, 3, 64, 70), axes=(0, 1, 3, 2)))
    yield "attention", "Float16", split | dict(v=View(made(2, 3, 71, 80), "..., :0:-1, ::2"), mask=some(2, 1, 1, 70))
    yield "attention", "BFloat16", operands(35, 35, 24, key_heads=1) | dict(causal=True)
    # What NVIDIA's tensor cores take.
    for queries, keys in (1, 1), (1, 200), (150, 150), (19, 130):
        yield "attention", "Float16", operands(queries, keys, 64, heads=4, key_heads=2) | dict(causal=queries > 1)
    for mask in padding, rows:
        yield "attention", "BFloat16", operands(19, 130, 128, 40) | dict(mask=mask)
    yield "attention", "Float64", operands(13, 21, 5, 33) | dict(mask=made(21))

    # So few queries that a GPU cuts the keys into parts. Some queries see none of the first parts, and some no key.
    late = np.arange(777) >= np.reshape([0, 300, 776, 777, 5], (5, 1))
    for dtype in "Float32", "Float16", "BFloat16":
        yield "attention", dtype, operands(1, 1000, 64, heads=2, key_heads=1)
        yield "attention", dtype, operands(5, 777, 32, 40, heads=1) | dict(mask=late)
    yield "attention", "Float32", operands(70, 400, 32, heads=1) | dict(scale=30.0, mask=made(70, 400))


def values(argument):
    return argument.values() if isinstance(argument, View) else argument


def encode(argument, dtype):
    if not isinstance(argument, (View, np.ndarray)):
        return argument
    view = argument if isinstance(argument, View) else View(argument)
    dtype = "Bool" if view.stored.dtype == bool else dtype
    if dtype == "BFloat16":
        stored = (view.stored.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    else:
        stored = view.stored.astype(dtype.lower())
    text = base64.b64encode(stored.tobytes()).decode()
    return dict(bytes=text, dtype=dtype, shape=stored.shape, index=view.index, axes=view.axes)


if __name__ == "__main__":
    np.seterr(all="ignore")
    for function, dtype, arguments in dict(layers=layers, attention=attention)[sys.argv[1]]():
        answer = getattr(formulas, function)(**{name: values(argument) for name, argument in arguments.items()})
        encoded = {name: encode(argument, dtype) for name, argument in arguments.items()}
        case = dict(function=function, dtype=dtype, arguments=encoded, tolerance=TOLERANCES[dtype])
        print(json.dumps(case | dict(answer=encode(answer, "Float64"))))

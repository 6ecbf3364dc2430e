"""The families of work that multiply matrices, convolve or pool. They are written as those of families.py are."""

import math
from typing import Callable

from work import Unsuitable, Work

TYPES = ["Float32"] * 6 + ["Float16", "Float16", "Float64", "BFloat16", "Int8"]


def begin(w: Work, dtypes: list[str] = TYPES) -> int:
    """Chooses the type, and about how many multiplications the work takes."""
    w.dtype = w.pick(*(dtype for dtype in dtypes if w.on_gpu or dtype != "BFloat16"))
    w.is_float, w.layout = w.dtype != "Int8", "dense"
    return 2 ** w.random.randint(*(24, 36) if w.on_gpu else (25, 31))


def side(w: Work, about: float) -> int:
    """Mostly a round length, as programs have, and sometimes an odd one."""
    unit = 2 ** max(0, int(math.log2(max(about, 1))) - 2)
    return max(2, w.pick(*[round(about / unit) * unit] * 3, round(about), round(about) | 1))


def operand(w: Work, shape: list[int]) -> str:
    if math.prod(shape) > (2**28 if w.on_gpu else 2**25):
        raise Unsuitable("it would be too large")
    w.layout = w.pick(*["dense"] * 5, *["transposed"] * 3 * (len(shape) == 2), "strided", "offset")
    return w.array(shape)


def multiplied(w: Work, left: list[int], right: list[int]) -> str:
    """The product of two new inputs."""
    depth = left[-1]
    w.shape = [*left, right[-1] if len(right) > 1 else 1]
    if math.prod(w.shape) // depth > (2**27 if w.on_gpu else 2**24) or w.dtype in ("Float16", "Int8") and depth > 6000:
        raise Unsuitable("the result would be too large")
    return f"{operand(w, left)}.matmul({operand(w, right)}{'' if w.is_float else ', Int32'})"


def product(w: Work) -> str:
    steps = begin(w)
    edge, few, some = steps ** (1 / 3), w.pick(2, 3, 4, 8, 16, 32), w.pick(32, 64, 100, 128, 384, 768)
    wide = math.sqrt(steps / 64)
    rows, depth, columns = w.pick(
        *[[edge] * 3] * 2, [edge * 4, edge / 2, edge / 2], [edge / 2, edge * 4, edge / 2], [edge * 2, edge / 4, edge * 2],
        [steps / some**2, some, some], [few, wide, wide], [wide, wide, few], [wide, few, wide],
        [steps / 64 / few**2, few, few],
    )
    rows, depth, columns = (length if isinstance(length, int) else side(w, length) for length in (rows, depth, columns))
    return multiplied(w, [rows, depth], [depth, columns])


def matrix_by_vector(w: Work) -> str:
    size, some = begin(w) // 64, w.pick(8, 64, 100, 384, 1024)
    rows, columns = w.pick([side(w, math.sqrt(size))] * 2, [side(w, size / some), some], [some, side(w, size / some)])
    return w.pick(lambda: multiplied(w, [rows, columns], [columns]), lambda: multiplied(w, [rows], [rows, columns]))()


def covariance(w: Work) -> str:
    steps, columns = begin(w, ["Float32"] * 3 + ["Float64"]), w.pick(3, 10, 20, 64, 64, 100, 256, 500)
    w.shape = [side(w, steps / max(columns, 32) ** 2), columns]
    x = operand(w, w.shape)
    return w.pick(f"{x}.transpose().matmul({x})", f"c = {x} - {x}.mean(0)\nc.transpose().matmul(c) / {w.shape[0]}")


def batch(w: Work) -> str:
    steps, few, some = begin(w, TYPES[:-1]), w.pick(2, 3, 4, 8, 16, 32), w.pick(13, 50, 64, 128, 197, 512)
    rows, depth, columns = w.pick([few] * 3, [few] * 3, [some, 64, some], [some, some, 64], [some] * 3)
    count = side(w, steps / max(rows * depth * columns, 64 * rows * columns, 2048))
    return multiplied(w, [count, rows, depth], [count, depth, columns])


def layer(w: Work) -> str:
    steps, inputs = begin(w, TYPES[:-1]), w.pick(256, 384, 768, 1024, 2048, 4096)
    outputs = w.pick(10, inputs, inputs, inputs * 4, inputs // 4)
    rows = w.pick(1, 13, 16, *[side(w, steps / inputs / outputs)] * 4)
    h = multiplied(w, [rows, inputs], [inputs, outputs])
    w.layout = "dense"
    h = f"({h} * {1 / inputs} + {w.array([outputs])})"
    form = w.pick(h, f"{h}.clip(0, None)", f"h = {h}\nh / ((-h).exp() + 1)", "")
    return form or f"{h} + {w.array([rows, outputs])}"


def search(w: Work) -> str:
    steps, depth = begin(w, ["Float32"] * 3 + ["Float16"]), w.pick(64, 128, 384, 768)
    queries = w.pick(1, 2, 8, 8, 64, 64, 500)
    w.shape = [queries, depth, side(w, steps / max(queries, 32) / depth)]
    if w.shape[2] < 1000 or math.prod(w.shape[1:]) > 2**29:
        raise Unsuitable("it is no catalog")
    scores = f"{w.array(w.shape[:2])}.matmul({w.array(w.shape[:0:-1])}.transpose())"
    return w.pick(f"values, positions = {scores}.topk({w.pick(5, 10, 10, 100)}, 1)\nvalues", f"{scores}.min(0)")


def images(w: Work, steps: float, channels: int) -> str:
    """An input of about so many `steps` for each channel's pixels."""
    size = w.pick(*(size for size in (7, 14, 28, 32, 56, 112, 224, 500) if 64 <= size * channels <= 16384))
    w.shape = [max(1, round(steps / channels / size**2)), channels, size, size]
    if w.size > (2**26 if w.on_gpu else 2**23):
        raise Unsuitable("it would be too large")
    return w.array()


def convolution(w: Work) -> str:
    steps, channels = begin(w, ["Float32"] * 3 + ["Float16"] * w.on_gpu), w.pick(3, 16, 32, 64, 64, 128, 256, 512)
    outputs, size = w.pick(*[max(channels, 32)] * 3, channels * 2), w.pick(*[7 if channels == 3 else 3, 3, 3, 3, 1, 5])
    stride, dilation, groups = w.pick(1, 1, 1, 2), w.pick(*[1] * 7, 2), w.pick(*[1] * 7, 4 if channels > 3 else 1)
    x = images(w, steps * stride**2 * groups / outputs / size**2, channels)
    weight, bias = w.array([outputs, channels // groups, size, size]), w.array([outputs])
    padding = w.pick(*[size // 2 * dilation] * 3, 0 if w.shape[-1] > 14 else size // 2 * dilation)
    return f"conv2d({x}, {weight}, {bias}, {stride}, {padding}, {dilation}, {groups})" + w.pick("", ".clip(0, None)")


def filtering(w: Work) -> str:
    """Depthwise, or of one channel."""
    steps, size = begin(w, ["Float32"] * 3 + ["Float16"] * w.on_gpu), w.pick(3, 3, 3, 5, 7)
    channels = w.pick(1, 3, 32, 96, 144, 512)
    x, weight = images(w, steps / 256, channels), w.array([channels, 1, size, size])
    return f"conv2d({x}, {weight}, None, {w.pick(1, 1, 1, 2)}, {size // 2}, 1, {channels})"


def pooling(w: Work) -> str:
    x = images(w, begin(w, ["Float32"] * 3 + ["Float16"] * w.on_gpu) / 256, w.pick(3, 32, 64, 256, 512))
    return f"{w.pick('maxPool2d', 'maxPool2d', 'avgPool2d')}({x}, {w.pick('2, 2, 0', '3, 2, 1', '3, 1, 1', '7, 7, 0')})"


PRODUCTS = [product, layer, product, search, batch, product, covariance, matrix_by_vector]
CONVOLUTIONS = [convolution, filtering, convolution, pooling, convolution]


def fixed(dtype: str, shapes: list[list[int]], steps: str) -> Callable[[Work], str]:
    def listed(w: Work) -> str:
        w.dtype, w.layout, w.shape = dtype, "dense", shapes[0]
        for shape in shapes:
            w.array(shape)
        return steps

    return listed


def table(side: int, rows: int, half: list[str]) -> list[Callable[[Work], str]]:
    """The works that docs/performance.md lists."""
    square, search = [[side, side]] * 2, "values, positions = x.matmul(y.transpose()).topk(10, 1)\nvalues"
    return [
        *(fixed(dtype, square, "x.matmul(y)") for dtype in ["Float32", "Float64", *half]),
        fixed("Int8", square, "x.matmul(y.transpose(), Int32)"),
        fixed("Float32", [[side - 95] * 2] * 2, "x.matmul(y)"),
        fixed("Float32", [[512, 512]] * 2, "x.matmul(y)"),
        fixed("Float32", [[16, side], [side, side], [side]], "x.matmul(y.transpose()) + z"),
        fixed("Float32", [[10**6, 64]], "x.transpose().matmul(x)"),
        fixed("Float32", [[10**6, 3], [3, 3]], "x.matmul(y)"),
        *(fixed("Float32", [[queries, 384], [rows, 384]], search) for queries in (1, 8, 64)),
        *(fixed("Float16", [[queries, 384], [rows, 384]], search) for queries in (1, 8)),
        fixed("Int8", [[8, 384], [rows, 384]], search.replace("se())", "se(), Int32)")),
    ]


def attention_table(tokens: int) -> list[Callable[[Work], str]]:
    """Attention with 12 heads of 64 numbers, for all tokens at once and for a single query."""
    keys = [1, 12, tokens, 64]
    return [
        fixed("Float32", [keys, keys, keys], "attention(x, y, z)"),
        fixed("Float16", [keys, keys, keys], "attention(x, y, z)"),
        fixed("Float32", [[1, 12, 1, 64], keys, keys], "attention(x, y, z)"),
    ]

"""The families of work. Each makes its choices and gives its steps, the last line of which holds the outputs.

A method that is new here needs an entry in numpy_peer.py and torch_peer.py.
"""

import math
from typing import Callable

from work import ALL_TYPES, FLOATS, INTEGERS, MATRICES, NUMBERS, SEVERAL_AXES, Unsuitable, Work

POSITIVE = (0.5, 2.5)


def along(axis: int, index: str) -> str:
    return f"[{':, ' * axis}{index}]"


def named(value: str) -> tuple[str, str]:
    """A name for a value that is used several times, and the line that sets it."""
    return (value, "") if value.isidentifier() else ("s", f"s = {value}\n")


def arithmetic(w: Work) -> str:
    w.choose(NUMBERS)
    x = w.array()
    forms = ["{x} + {y}", "{x} * {y} + {z}", "({x} - {y}).abs() * 3", "{x} * 2 + 1", "{x}.maximum({y}) - {z}"]
    if w.is_float:
        forms += ["(({x} * 0.5 + 1) * {x} - 2) * {x} + 3", "{x} + ({y} - {x}) * 0.25", "{x} / ({y} * {y} + 1)"]
    form = w.pick(*(form for form in forms if "{y}" in form or w.layout != "broadcast"))
    return w.then(form.format(x=x, **{name: w.other() for name in "yz" if f"{{{name}}}" in form}))


def transcendental(w: Work) -> str:
    w.choose(FLOATS)
    x, first = named(w.subject(POSITIVE))
    alone = f"{x}.{w.pick('exp', 'log', 'tanh', 'sin', 'cos', 'sqrt', 'log1p', 'atan')}()"
    gelu = f"{x} * 0.5 * ((({x} + {x} * {x} * {x} * 0.044715) * 0.79788).tanh() + 1)"
    mixed = [f"1 / ((-{x}).exp() + 1)", f"{x}.sin() * (-{x}).exp()", f"{x} * {x}.log()", f"({x} * {x} + 1).sqrt()"]
    return first + w.then(w.pick(alone, alone, alone, gelu, *mixed))


def selection(w: Work) -> str:
    w.choose(NUMBERS)
    x, y = w.array(), w.other()
    chosen = [f"{x}.gt({y}).where({x}, {y} * 2)", f"({x} - {y}).clip(0, 2)", f"{x}.gt(0).where({x} + {y}, 0)"]
    masks = [f"{x}.lt({y})", f"{x}.gt(0) & {y}.lt(1)", f"{x}.ge({y}).sum({w.axis_or_none()})"]
    return w.pick(*map(w.then, chosen), *masks)


def integer(w: Work) -> str:
    w.choose(INTEGERS)
    x, y, by = w.array(), w.other((1, 50)), w.pick(2, 3, 7, 10, 16, 100)
    forms = [f"{x} // {y}", f"{x} % {y}", f"({x} + {y}) // {by}", f"({x} * 31 + {y}) % {by}", f"({x} ^ {y}) & 15"]
    return w.then(w.pick(*forms, f"{x} // {by} + {x} % {by} * {y}"))


def astype(w: Work) -> str:
    w.choose(ALL_TYPES)
    x = w.subject(POSITIVE if w.is_float else None)
    to = w.pick(*(dtype for dtype in NUMBERS if dtype != w.dtype and (w.is_float or dtype != "Float16")))
    return f"{x}.astype({to})" + (w.pick("", " / 255", " * 0.5 - 1") if to.startswith("Float") else "")


def power(w: Work) -> str:
    w.choose(FLOATS + ["Int32"])
    exponent = w.pick(2, 3, 3, 4, -1, -2, 0.5, 1.5, -0.5) if w.is_float else w.pick(2, 3, 4)
    return w.then(f"{w.subject(POSITIVE if w.is_float else (0, 10))} ** {exponent}")


def reduction(w: Work) -> str:
    method = w.pick(*"sum sum sum mean mean prod min max max argmin argmax any all var std".split())
    w.choose(FLOATS if method in ("mean", "var", "std") else ALL_TYPES if method in ("sum", "any", "all") else NUMBERS)
    axis, x = w.axis_or_none(summed=method in ("sum", "var", "std")), w.subject()
    if method == "prod":
        # Any other long product of floats ends as 0 or infinity.
        x = f"{x}.gt(0).astype({w.dtype})" + " * 2 - 1" * (w.dtype != "UInt8")
    if method in ("any", "all") and w.dtype != "Bool":
        x += ".gt(2)" if method == "any" else ".ne(1)"
    return f"({x}).{method}({axis})"


def normalization(w: Work) -> str:
    w.choose(FLOATS)
    form = w.pick("softmax", "softmax", "log-softmax", "layer", "layer", "L2", "standard", "min-max", "center")
    axis = None if form == "center" else w.ndim - 1 if form == "layer" else w.axis(summed=True)
    (x, first), kept = named(w.subject()), f"({axis}, True)"
    if form == "layer":
        if w.dtype == "Float16" and w.shape[-1] > 8192:
            raise Unsuitable("the sum would overflow")
        gain, bias = w.array(w.shape[-1:]), w.array(w.shape[-1:])
        return first + f"d = {x} - {x}.mean{kept}\nd / ((d * d).mean{kept} + 0.1).sqrt() * {gain} + {bias}"
    return first + {
        "softmax": f"e = ({x} - {x}.max{kept}).exp()\ne / e.sum{kept}",
        "log-softmax": f"d = {x} - {x}.max{kept}\nd - d.exp().sum{kept}.log()",
        "L2": f"{x} / (({x} * {x}).sum{kept} + 0.1).sqrt()",
        "standard": f"({x} - {x}.mean{kept}) / ({x}.std{kept} + 0.1)",
        "min-max": f"low = {x}.min{kept}\n({x} - low) / ({x}.max{kept} - low + 0.1)",
        "center": f"{x} - {x}.mean(None)",
    }[form]


def view(w: Work) -> str:
    w.choose(NUMBERS)
    axis, pending = w.axis(), f"({w.array()} * {w.other()} + 1)"
    views = [along(axis, index) for index in ("1:-1", "::2", f":{w.shape[axis] // 8 + 1}")]
    views += [f".flip({axis})", ".reshape([-1])", f".reshape([-1, {w.shape[0]}])"]
    if w.ndim > 1:
        turned = f".transpose({w.pick([1, 0, *range(2, w.ndim)], [*range(1, w.ndim), 0], [*range(w.ndim)][::-1])})"
        views += [turned, turned, turned + ".reshape([-1])", turned + "[::2]", along(axis, "1")]
    return w.then(f"{pending}{w.pick(*views)} * 2")


def stencil(w: Work) -> str:
    w.choose(FLOATS + ["Int32"])
    axis, (x, first) = w.axis(), named(w.subject())
    forms = [f"{x}{along(axis, '1:')} - {x}{along(axis, ':-1')}"]
    if w.shape[axis] > 2:
        forms += [f"{x}{along(axis, '2:')} + {x}{along(axis, ':-2')} - {x}{along(axis, '1:-1')} * 2"]
    if w.ndim > 1 and min(w.shape[:2]) > 2:
        forms += [f"{x}[2:, 1:-1] + {x}[:-2, 1:-1] + {x}[1:-1, 2:] + {x}[1:-1, :-2] - {x}[1:-1, 1:-1] * 4"] * 2
    return first + w.then(w.pick(*forms))


def take(w: Work) -> str:
    w.choose(ALL_TYPES)
    axis, x = w.pick(0, w.axis_or_none()), w.subject()
    length = w.size if axis is None else w.shape[axis]
    dtype = "Int64" if axis is None else w.pick("Int64", "Int32")
    return w.then(f"{x}.take({w.indexes(max(2, length // w.pick(1, 1, 2, 8)), length, dtype)}, {axis})", 0.6)


def join(w: Work) -> str:
    w.choose(ALL_TYPES)
    w.layout = w.layout.replace("broadcast", "dense")
    method, axis = w.pick("concat", "concat", "stack"), w.axis()
    cut = axis if method == "concat" else w.shape.index(max(w.shape))
    count = min(w.pick(2, 2, 3, 4, 8, 20, 50), w.shape[cut])
    parts = w.arrays(count, w.resized(cut, w.shape[cut] // count))
    if w.dtype != "Bool" and w.random.random() < 0.3:
        parts = f"[part * 2 + 1 for part in {parts}]"
    return w.then(f"{method}({parts}, {w.pick(axis, w.ndim) if method == 'stack' else axis})", 0.3)


def update(w: Work) -> str:
    form = w.pick("row", "column", "block", "loop", "loop", "append")
    w.choose(NUMBERS, SEVERAL_AXES, smaller=2 * (form == "append"))
    x, rows = w.array(), w.shape[0]
    if form == "append":
        row = w.array(w.resized(0, 1))
        return f"a = {x}\nfor i in range({min(20, rows)}): a = concat([a, {row} + i], 0)\na"
    if form == "loop":
        return f"a = {x}.copy()\nfor i in range({min(20, rows - 1)}): a[i + 1] = a[i] + {w.array(w.shape[1:])}\na"
    index = {"row": f"{rows // 2}", "column": ":, 1", "block": f"1:{rows // 2 + 1}, :{w.shape[1] // 2}"}[form]
    return f"a = {x}.copy()\na[{index}] = {w.pick('1', f'{x}[{index}] * 2')}\n{w.then('a')}"


def shared(w: Work) -> str:
    w.choose(FLOATS)
    x, y, axis = w.array(), w.other(), w.axis_or_none(summed=True)
    costly = [f"({x} - {y}).tanh() + 1", f"({x} * {x} + {y} * {y}).sqrt()", f"({x} * {y} * 0.1).exp()"]
    common = w.pick(f"{x} * {y} + 1", *costly)
    outputs = ["s + 1, s * 2", f"s * {x}, s - {y}, s * s", f"s.min({axis}), s.max({axis})", f"s, s.sum({axis})"]
    return f"s = {common}\n" + w.pick(*outputs, f"s.mean({axis}), (s * s).mean({axis}), s.max({axis})")


def broadcasting(w: Work) -> str:
    form = w.pick("outer", "outer", "distances", "distances", "nearest", "manhattan")
    w.choose(NUMBERS if form == "outer" else FLOATS, MATRICES + ["tiny"])
    if form == "outer":
        x, y = w.array(w.shape[:1]), w.array(w.shape[1:])
        return w.then(w.pick(f"{x}[:, None] * {y}", f"({x}[:, None] - {y}).abs()", f"{x}[:, None].maximum({y})"), 0.4)
    depth, longest = w.pick(2, 3, 3, 4, 8, 16), w.shape.index(max(w.shape))
    x, y = (w.array([count, depth]) for count in w.resized(longest, max(2, w.shape[longest] // depth)))
    apart = f"({x}[:, None, :] - {y}[None, :, :])"
    ends = {"distances": f"({apart} ** 2).sum(2).sqrt()", "nearest": f"({apart} ** 2).sum(2).min(1)"}
    return ends.get(form, f"{apart}.abs().sum(2)")


def cumsum(w: Work) -> str:
    w.choose(ALL_TYPES)
    axis = w.axis_or_none(summed=True)
    if axis is not None and w.ndim > 1 and w.shape[axis] > 2**20:
        raise Unsuitable("PyTorch gives each line to one thread or group, and would take seconds")
    return f"{w.subject()}.cumsum({axis})"


def sort(w: Work) -> str:
    w.choose(NUMBERS, smaller=2)
    return f"{w.subject()}.{w.pick('sort', 'argsort')}({w.axis()})"


def topk(w: Work) -> str:
    w.choose(NUMBERS, smaller=1)
    x, axis = w.subject(), w.axis()
    w.ranked = x, axis
    k = w.pick(*(k for k in (1, 2, 5, 10, 10, 32, 50, 100, 256, 1000) if k < w.shape[axis]))
    return f"values, positions = {x}.topk({k}, {axis})\nvalues, positions"


def bincount(w: Work) -> str:
    w.choose(["Int32", "Int64", "Int64", "UInt8", "Int16"], ["1-D"])
    bins = min(w.pick(2, 10, 256, 4096, 30000, 10**6), {"UInt8": 256, "Int16": 30000}.get(w.dtype, 10**6))
    x = w.array(between=(0, bins))
    return w.pick(x, x, f"({x} // 2)") + ".bincount()"


def random(w: Work) -> str:
    w.choose(FLOATS + ["Int32", "Int64", "UInt8"])
    w.is_random, w.layout = True, "dense"
    if not w.is_float:
        return f"integers({w.shape}, 0, {w.pick(1, 9, 255)}, {w.dtype})"
    return f"{w.pick('uniform', 'normal')}({w.shape}, 0.0, 1.0, {w.dtype})" + w.pick("", "", " * 2 + 1")


def ranges(w: Work) -> str:
    w.choose(["Float32", "Float32", "Float64", "Int32", "Int64"], ["1-D", "1-D", "square", "tiny"])
    w.layout, side = "dense", math.isqrt(w.size)
    if w.ndim > 1:
        return f"eye({side}, {side}, 0, {w.dtype})" + w.pick("", f" * 2 + {w.array([side, side])}")
    spaced = [f"linspace(0.0, 10.0, {w.size}, True, {w.dtype})" + w.pick("", ".sin()")] * w.is_float
    return w.pick(f"arange(0, {w.size}, 1, {w.dtype})" + w.pick("", " * 2 + 1"), *spaced)


# Seeds take these in turn, so a family that is named twice counts twice.
FAMILIES: list[Callable[[Work], str]] = [
    arithmetic, reduction, normalization, view, transcendental, take, join, sort, selection, update, shared,
    broadcasting, reduction, cumsum, power, topk, stencil, integer, normalization, bincount, astype, random, ranges,
]

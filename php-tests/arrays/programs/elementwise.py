"""Exact element-wise operations."""

import numpy as np

from .operands import operand, short_length, source
from .program import NAME_OF, NAMES, Program, ours
from .views import indexed

UNARY = dict(
    neg="negative", abs="abs", sign="sign", square="square", bitwiseNot="invert", logicalNot="logical_not",
    isnan="isnan", isinf="isinf", isfinite="isfinite", floor="floor", ceil="ceil", trunc="trunc", sqrt="sqrt",
)
BINARY = dict(
    add="add", sub="subtract", mul="multiply", div="divide", floorDiv="floor_divide", mod="mod", minimum="minimum",
    maximum="maximum", eq="equal", ne="not_equal", lt="less", le="less_equal", gt="greater", ge="greater_equal",
    logicalAnd="logical_and", logicalOr="logical_or", logicalXor="logical_xor", bitwiseAnd="bitwise_and",
    bitwiseOr="bitwise_or", bitwiseXor="bitwise_xor",
)


def settle_zeros(p: Program, result: np.ndarray, *operands) -> np.ndarray:
    """NumPy leaves open which of two zeros is the smaller, or their sum. Adding 0 makes both positive."""
    if result.dtype.kind == "f" and np.any(result == 0) and any(np.any(np.signbit(o) & (o == 0)) for o in operands):
        return p.record(result + 0, result, "add", 0)
    return result


def combine(p: Program, a: np.ndarray, method: str, b) -> np.ndarray:
    x, y = a, b
    both_whole = a.dtype.kind != "f" and np.asarray(b).dtype.kind != "f"
    compares = method in ("eq", "ne", "lt", "le", "gt", "ge")
    if compares and not both_whole and isinstance(b, np.ndarray):
        x, y = (side.astype(np.result_type(a, b)) for side in (a, b))
    result = p.record(ours(getattr(np, BINARY[method]), x, y), a, method, b)
    return settle_zeros(p, result, a, b) if method in ("minimum", "maximum") else result


def unary(p: Program, a):
    method = p.pick(*UNARY)
    return p.record(ours(getattr(np, UNARY[method]), a), a, method)


def binary(p: Program, a):
    method, b = p.pick(*BINARY, *["add", "sub", "mul"] * 5), operand(p, a)
    return combine(p, b, method, a) if p.chance(0.3) and isinstance(b, np.ndarray) else combine(p, a, method, b)


def spread(p: Program, a):
    """Broadcasts along a new axis."""
    axis = p.pick(*range(a.ndim + 1))
    b = source(p, [short_length(p, a.shape)] + [1] * (a.ndim - axis), NAME_OF[a.dtype])
    return combine(p, indexed(p, a, ":, " * axis + "None"), p.pick("add", "sub", "mul", "maximum", "lt"), b)


def divide_by_constant(p: Program, a):
    if a.dtype.kind in "iu":
        least, most = int(np.iinfo(a.dtype).min), min(int(np.iinfo(a.dtype).max), 2**63 - 1)
        negative = [-1, -2, -3, -7, -64, least, least + 1] if least else [0]
        powers = [2**bits for bits in range(most.bit_length())]
        extreme = [0, 1, most, most - 1, p.detail.randint(1, most)]
        divisors = p.pick([3, 5, 6, 7, 10, 100, 127], powers, negative, extreme)
    else:
        divisors = p.pick([1, 2, 3, 7, -3], [0.25, -1.5, 2.5])
    return combine(p, a, p.pick("floorDiv", "mod"), p.detail.choice(divisors))


def whole_power(p: Program, a):
    if a.dtype.kind not in "iu":
        raise TypeError("not exact")
    exponent = p.pick(0, 1, 2, 3, 4, 5)
    return p.record(np.power(a, exponent), a, "pow", exponent)


def cast(p: Program, a):
    dtype = np.dtype(p.pick(*NAMES).lower())
    if a.dtype.kind == "f" and dtype.kind in "iu" and not np.all((a > (-100 if dtype.kind == "i" else -1)) & (a < 100)):
        raise ValueError("undefined in NumPy too")
    return p.record(a.astype(dtype), a, "astype", dtype)


def where(p: Program, a):
    then, otherwise = operand(p, a), operand(p, a)
    then = then if isinstance(then, np.ndarray) else source(p, a.shape)
    np.add(then, otherwise)  # refuses an integer that the type cannot hold, as we do
    return p.record(ours(lambda x, y: np.where(a, x, y), then, otherwise), a, "where", then, otherwise)


OPERATIONS = [unary] * 2 + [binary] * 7 + [spread, divide_by_constant, divide_by_constant, whole_power, cast, where]

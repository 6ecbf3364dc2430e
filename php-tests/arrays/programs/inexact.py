"""Operations whose results are only close to NumPy's, and which no other operation reads."""

import numpy as np

from .elementwise import combine
from .operands import operand, source
from .program import NAME_OF, NAMES, Program, ours
from .reductions import reduced

FUNCTIONS = "cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"


def close_to(p: Program, result, slack, subject, method: str, *arguments) -> np.ndarray:
    """`slack` is what rounding errors are relative to."""
    result = np.asarray(result)
    epsilon = float(np.finfo(result.dtype).eps) if result.dtype.kind == "f" else 0.0
    # The slack of a result near the largest double may have overflowed.
    finite_slack = np.where(np.isinf(result), 0, np.nan_to_num(np.asarray(slack, "d")))
    tolerance = finite_slack * epsilon
    return p.record(result, subject, method, *arguments, tolerance=tolerance)


def summing_slack(dtype: np.dtype) -> int:
    """A float64 sum has no more precise one to be compared with."""
    return {"float16": 2, "float64": 300}.get(dtype.name, 16)


def function(p: Program, a):
    method = p.pick(*FUNCTIONS.split())
    result = ours(getattr(np, method), a)
    return close_to(p, result, 8 * abs(result.astype("d")), a, method)


def of_two(p: Program, a: np.ndarray, method: str, b) -> np.ndarray:
    if method == "pow" and np.any(np.asarray(b) == 0.5) and np.any(a == -np.inf):
        raise ValueError("NumPy takes a square root for some types, which gives NaN where pow() gives infinity")
    result = ours(getattr(np, method), a, b)
    return close_to(p, result, 20 * abs(result.astype("d")), a, method, b)


def function_of_two(p: Program, a):
    return of_two(p, a, p.pick("pow", "pow", "atan2", "hypot"), operand(p, a))


def constant_power(p: Program, a):
    exponent = p.pick(-2, -1, 0, 1, 2, 3, 4, 5, 0.5, -0.5, 1.5, 2.0, 3.0, -1.0)
    return of_two(p, a, "pow", exponent)


def precise(function, *operands):
    """NumPy's type, and for floats a value that is computed in float64, where summing order hardly matters."""
    result = np.asarray(function(*operands))
    if result.dtype.kind != "f":
        return result, 0
    rounded = [operand.astype(result.dtype if result.dtype != "e" else "f").astype("d") for operand in operands]
    magnitude = np.asarray(function(*map(abs, rounded)))
    if np.any(np.isfinite(magnitude) & (magnitude > float(np.finfo(result.dtype).max) / 2)):
        raise ValueError("overflow depends on the order")
    return np.asarray(function(*rounded)).astype(result.dtype), magnitude


def refuse_huge(a: np.ndarray, limit: float) -> None:
    if np.any(np.isfinite(a) & (abs(a.astype("d")) > limit)):
        raise ValueError("overflow depends on the order")


def total(p: Program, a):
    method, axis = p.pick("sum", "sum", "mean", "var", "std", "cumsum"), p.axis_or_none(a)
    options = {"axis": axis} if method == "cumsum" else {"axis": axis, "keepdims": p.chance(0.3)}
    refuse_huge(a, 1e30)
    result, magnitude = precise(lambda x: getattr(np, method)(x, **options), a)
    if method != "cumsum" and result.dtype == "d":
        # Along any axis but the last, NumPy adds one value after another, and so is the less exact side.
        result = np.asarray(getattr(np, method)(a.astype("g"), **options)).astype("d")
    if method in ("var", "std"):
        magnitude = np.asarray(np.mean(a.astype("d") ** 2, **options) ** (1 if method == "var" else 0.5))
        refuse_huge(magnitude, 1e15)
    slack = 300 if method == "cumsum" and result.dtype != "e" else summing_slack(result.dtype)
    return close_to(p, result, slack * magnitude, a, method, *options.values())


def product(p: Program, a):
    rows, depth, columns = (p.detail.randint(*p.pick((1, 1), (2, 8), (9, 63), (64, 64), (65, 150))) for _ in range(3))
    left, right = p.pick(([], []), ([], []), ([2], []), ([2, 1], [3]))
    if p.chance(0.5) or a.ndim not in (1, 2, 3) or a.size > 20_000 or a.shape[-1] > 300:
        a = source(p, p.pick(*[left + [rows, depth]] * 3, [depth]), p.pick(*NAMES, *["Float32"] * 9))
    refuse_huge(a, 1e30)
    b = source(p, p.pick(*[right + [a.shape[-1], columns]] * 3, [a.shape[-1]]), p.pick(None, NAME_OF[a.dtype]))
    result, magnitude = precise(np.matmul, a, b)
    if result.dtype.kind in "iu" and max(a.itemsize, b.itemsize) <= 2:
        result = np.matmul(a, b, dtype="i4" if a.itemsize == b.itemsize == 1 else "i8")
    return close_to(p, result, (2 if result.dtype == "e" else 16) * magnitude, a, "matmul", b)


def as_floats(p: Program, a: np.ndarray) -> np.ndarray:
    return a if a.dtype in ("f", "d") else p.record(a.astype("f"), a, "astype", np.dtype("f"))


def within(p: Program, result, subject, method: str, *arguments) -> np.ndarray:
    """A step of a formula, which NumPy follows in float64."""
    return p.record(result, subject, method, *arguments, has_answer=False)


def softmax(p: Program, a):
    a, axis = as_floats(p, a), p.axis_or_none(a)
    shifted, slack = combine(p, a, "sub", reduced(p, a, "max", axis, True)), summing_slack(a.dtype) + 16
    powers = within(p, np.exp(shifted.astype("d")), shifted, "exp")
    sums = within(p, powers.sum(axis, keepdims=True), powers, "sum", axis, True)
    if p.chance(0.6):
        return close_to(p, (powers / sums).astype(a.dtype), slack * powers / sums, powers, "div", sums)
    logs = within(p, np.log(sums), sums, "log")
    return close_to(p, (shifted - logs).astype(a.dtype), slack * (1 + abs(shifted - logs)), shifted, "sub", logs)


def layer_norm(p: Program, a):
    a, axis = as_floats(p, a), p.axis_or_none(a)
    refuse_huge(a, 1e15)
    mean = within(p, a.mean(axis, "d", keepdims=True), a, "mean", axis, True)
    centered = within(p, a - mean, a, "sub", mean)
    if p.chance(0.5):
        squares = within(p, centered * centered, centered, "mul", centered)
        variance = within(p, squares.mean(axis, keepdims=True), squares, "mean", axis, True)
    else:
        variance = within(p, a.var(axis, "d", keepdims=True), a, "var", axis, True)
    padded = within(p, variance + 1, variance, "add", 1)
    scale = within(p, np.sqrt(padded), padded, "sqrt")
    result = centered / scale
    # The mean's error moves the numerator, and the scale by no more than that.
    error = abs(a).mean(axis, "d", keepdims=True) / scale * (1 + abs(result)) + abs(result)
    return close_to(p, result.astype(a.dtype), 2 * summing_slack(a.dtype) * error, centered, "div", scale)


OPERATIONS = [function, function_of_two, product, softmax, layer_norm] + [constant_power] * 2 + [total] * 3

"""Writes random NDArray programs with NumPy 2's answers, one JSON line each: oracle.py SEED COUNT [no-float64]

A program chains operations that are exact in IEEE arithmetic, and may end with one that is not, so that a rounding
difference never reaches a comparison or a floor.
"""

import base64
import json
import random
import sys
import warnings

import numpy as np

assert int(np.__version__.split(".")[0]) >= 2, "NumPy 2 is needed"
warnings.simplefilter("ignore")

NAMES = "Bool Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float16 Float32 Float32 Float32 Float64".split()
if "no-float64" in sys.argv:
    NAMES.remove("Float64")
NAME_OF = {np.dtype(name.lower()): name for name in NAMES}
LENGTHS = [1, 1, 2, 3, 4, 5, 8, 16, 17, 33]
LONG_LENGTHS = [130, 257, 1025, 4096, 5000, 20001, 70000]

EXACT_UNARY = dict(
    neg="negative", abs="abs", sign="sign", square="square", bitwiseNot="invert", logicalNot="logical_not",
    isnan="isnan", isinf="isinf", isfinite="isfinite", floor="floor", ceil="ceil", trunc="trunc", sqrt="sqrt",
)
EXACT_BINARY = dict(
    add="add", sub="subtract", mul="multiply", div="divide", floorDiv="floor_divide", mod="mod", minimum="minimum",
    maximum="maximum", eq="equal", ne="not_equal", lt="less", le="less_equal", gt="greater", ge="greater_equal",
    logicalAnd="logical_and", logicalOr="logical_or", logicalXor="logical_xor", bitwiseAnd="bitwise_and",
    bitwiseOr="bitwise_or", bitwiseXor="bitwise_xor",
)
FUNCTIONS = "cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"


def epsilon(dtype: np.dtype) -> float:
    return float(np.finfo(dtype).eps) if dtype.kind == "f" else 0.0


def is_float64(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == np.float64


def ours(function, *operands):
    """NumPy's result, computed in float32 where it would pick float64 and no input is a float64 array."""
    result = np.asarray(function(*operands))
    if result.dtype == np.float64 and not any(map(is_float64, operands)):
        return np.asarray(function(*(o.astype("f") if isinstance(o, np.ndarray) else o for o in operands)), "f")
    return result


class Program:
    def __init__(self, seed: int) -> None:
        self.random, self.numbers = random.Random(seed), np.random.default_rng(seed)
        self.steps: list = []
        self.values: list[np.ndarray] = []
        self.tolerance: np.ndarray | float = 0.0
        self.tame = self.random.random() < 0.5

    def encode(self, argument: object) -> object:
        if isinstance(argument, np.ndarray):
            return {"step": max(i for i, value in enumerate(self.values) if value is argument)}
        if isinstance(argument, np.dtype):
            return {"dtype": NAME_OF[argument]}
        if isinstance(argument, float):
            return {"float": base64.b64encode(np.float64(argument).tobytes()).decode()}
        if isinstance(argument, bytes):
            return {"bytes": base64.b64encode(argument).decode()}
        return [self.encode(item) for item in argument] if isinstance(argument, (list, tuple)) else argument

    def record(self, result, subject, method: str, *arguments) -> np.ndarray:
        self.steps.append([self.encode(subject), method, self.encode(arguments)])
        self.values.append(np.array(result))
        return self.values[-1]

    def shape(self) -> list[int]:
        shape = self.random.choices(LENGTHS, k=self.random.choice([0, 1, 1, 2, 2, 2, 3, 3, 4]))
        if shape and len(shape) < 4 and self.random.random() < 0.35:
            shape = [min(length, 5) for length in shape]
            shape[self.random.randrange(len(shape))] = self.random.choice(LONG_LENGTHS + [0])
        return shape

    def source(self, shape, name: str | None = None) -> np.ndarray:
        dtype = np.dtype((name or self.random.choice(NAMES)).lower())
        if dtype.kind == "f":
            values = np.round(self.numbers.normal(0, 4, shape) * 64) / 64
            awkward = [0.0, -0.0, np.inf, -np.inf, np.nan, 1.0, -1.0, 0.5, 2.5, 1000.0]
        else:
            values = self.numbers.integers(-9 if dtype.kind == "i" else 0, 2 if dtype.kind == "b" else 10, shape)
            awkward = [0, 1] if dtype.kind == "b" else [np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1]
        values = np.asarray(values).astype(dtype)
        if not self.tame:
            values = np.where(self.numbers.random(shape) < 0.15, self.numbers.choice(np.array(awkward, dtype), shape), values)
        return self.record(values, None, "fromBytes", values.tobytes(), dtype, list(values.shape))

    def operand(self, a: np.ndarray):
        if self.random.random() < 0.3:
            return self.random.choice([0, 1, 3, -1, 7, 300, True, 0.25, -1.5, float("inf")])
        if self.random.random() < 0.15:
            return a
        shape = [self.random.choice([length, length, 1]) for length in a.shape][self.random.randint(0, 1):]
        name = NAME_OF[a.dtype] if self.random.random() < 0.5 else None
        if self.random.random() < 0.25:
            turned = self.source(shape[::-1], name)
            return self.record(turned.T, turned, "transpose")
        return self.source(shape, name)

    def axis(self, a: np.ndarray) -> int:
        return self.random.randrange(-a.ndim, a.ndim)

    def index(self, a: np.ndarray) -> str:
        def part(length: int) -> str:
            start, stop = (self.random.choice(["", "", self.random.randint(-length - 1, length + 1)]) for _ in range(2))
            sliced = f"{start}:{stop}:{self.random.choice(['', '', 2, -1, -3])}"
            return self.random.choice([sliced, ":", "1:", "::-1", str(self.random.randint(-length, length))])

        parts = [part(length) for length in a.shape[: self.random.randint(1, a.ndim)]]
        return ", ".join(parts + self.random.choice([[], [], ["None"], ["..."]]))

    def unary(self, a):
        method = self.random.choice(list(EXACT_UNARY))
        return self.record(ours(getattr(np, EXACT_UNARY[method]), a), a, method)

    def binary(self, a):
        method, b = self.random.choice(list(EXACT_BINARY) + ["add", "sub", "mul"] * 2), self.operand(a)
        x, y = a, b
        both_whole = a.dtype.kind != "f" and np.asarray(b).dtype.kind != "f"
        compares = method in ("eq", "ne", "lt", "le", "gt", "ge")
        if compares and not both_whole and np.result_type(a, b) == "d" and not (is_float64(a) or is_float64(b)):
            x, y = a.astype("f"), b.astype("f") if isinstance(b, np.ndarray) else b
        result = ours(getattr(np, EXACT_BINARY[method]), x, y)
        # NumPy leaves open which of two zeros is the smaller.
        if method in ("minimum", "maximum") and result.dtype.kind == "f":
            result = self.record(result, a, method, b)
            return self.record(result + 0, result, "add", 0)
        return self.record(result, a, method, b)

    def cast(self, a):
        dtype = np.dtype(self.random.choice(NAMES).lower())
        if a.dtype.kind == "f" and dtype.kind in "iu" and not np.all((a > (-100 if dtype.kind == "i" else -1)) & (a < 100)):
            raise ValueError("undefined in NumPy too")
        return self.record(a.astype(dtype), a, "astype", dtype)

    def where(self, a):
        then, otherwise = self.source(a.shape), self.operand(a)
        np.add(then, otherwise)  # refuses an integer that the type cannot hold, as we do
        return self.record(ours(lambda x, y: np.where(a, x, y), then, otherwise), a, "where", then, otherwise)

    def view(self, a):
        index = self.index(a)
        return self.record(eval(f"a[{index}]"), a, "offsetGet", index)

    def transpose(self, a):
        axes = self.random.sample(range(a.ndim), a.ndim)
        return self.record(a.transpose(axes), a, "transpose", axes)

    def reshape(self, a):
        shape = self.random.choice([[-1], [self.random.choice(a.shape), -1], list(a.shape[::-1]), [-1, 1, a.shape[-1]]])
        return self.record(a.reshape(shape), a, "reshape", shape)

    def changed(self, a):
        index, result = self.index(a), a.copy()
        value = self.source(eval(f"a[{index}]").shape[self.random.randint(0, 1):], NAME_OF[a.dtype])
        exec(f"result[{index}] = value")
        return self.record(result, a, "with", index, value)

    def join(self, a):
        method, b, axis = self.random.choice(["concat", "stack"]), self.source(a.shape), self.axis(a)
        return self.record(ours(lambda x, y: getattr(np, method)([x, y], axis), a, b), None, method, [a, b], axis)

    def take(self, a):
        axis = self.random.choice([None, self.axis(a)])
        length = a.size if axis is None else a.shape[axis]
        indices = self.numbers.integers(-length, length, self.random.choice([[5], [2, 3]])).tolist()
        return self.record(a.take(indices, axis), a, "take", indices, axis)

    def pick(self, a):
        method = self.random.choice(["min", "max", "argmin", "argmax", "any", "all"] + ["sum", "prod"] * (a.dtype.kind != "f"))
        axis, keepdims = self.random.choice([None, self.axis(a), self.axis(a)]), self.random.random() < 0.3
        result = self.record(getattr(np, method)(a, axis=axis, keepdims=keepdims), a, method, axis, keepdims)
        return self.record(result + 0, result, "add", 0) if result.dtype.kind == "f" else result

    def order(self, a):
        axis, method = self.axis(a), self.random.choice(["sort", "argsort", "topk"])
        descending = method == "topk" or self.random.random() < 0.4
        order = np.argsort(np.flip(a, axis) if descending else a, axis, kind="stable")
        order = np.flip(a.shape[axis] - 1 - order, axis) if descending else order
        if method == "topk":
            k, part = min(a.shape[axis], self.random.choice([1, 3, 10, 32, 40])), self.random.randint(0, 1)
            order = order.take(range(k), axis)
            return self.record(order if part else np.take_along_axis(a, order, axis), a, f"topk:{part}", k, axis)
        return self.record(order if method == "argsort" else np.take_along_axis(a, order, axis), a, method, axis, descending)

    def count(self, a):
        if a.dtype.kind not in "iub" or a.size == 0 or a.max() > 70000 or a.dtype == np.uint64:
            raise ValueError("too many bins")
        return self.record(np.bincount(a, minlength=4), a, "bincount", 4)

    def inexact(self, result, slack, subject, method: str, *arguments):
        """`slack` is what rounding errors are relative to."""
        result = np.asarray(result)
        self.tolerance = np.nan_to_num(np.asarray(slack, "d") * epsilon(result.dtype), nan=0, posinf=0)
        return self.record(result, subject, method, *arguments)

    def function(self, a):
        method = self.random.choice(FUNCTIONS.split())
        result = ours(getattr(np, method), a)
        return self.inexact(result, 8 * abs(result.astype("d")), a, method)

    def function_of_two(self, a):
        method, b = self.random.choice(["pow", "pow", "atan2", "hypot"]), self.operand(a)
        result = ours(getattr(np, method), a, b)
        return self.inexact(result, 20 * abs(result.astype("d")), a, method, b)

    def precise(self, function, *operands):
        """NumPy's type, and for floats a value that is computed in float64, where summing order hardly matters."""
        result = ours(function, *operands)
        if result.dtype.kind != "f":
            return result, 0
        rounded = [operand.astype(result.dtype if result.dtype != "e" else "f").astype("d") for operand in operands]
        magnitude = np.asarray(function(*map(abs, rounded)))
        if np.any(np.isfinite(magnitude) & (magnitude > float(np.finfo(result.dtype).max) / 2)):
            raise ValueError("overflow depends on the order")
        return np.asarray(function(*rounded)).astype(result.dtype), magnitude

    def total(self, a):
        method = self.random.choice(["sum", "sum", "mean", "var", "std", "cumsum"])
        axis = self.random.choice([None, self.axis(a), self.axis(a)])
        result, magnitude = self.precise(lambda x: getattr(np, method)(x, axis=axis), a)
        if method in ("var", "std"):
            magnitude = np.mean(a.astype("d") ** 2, axis=axis) ** (1 if method == "var" else 0.5)
            if np.any(np.isfinite(magnitude) & (magnitude > 1e15)):
                raise ValueError("overflow depends on the order")
        exact_enough = 2 if result.dtype == "e" else 300 if method == "cumsum" or result.dtype == "d" else 16
        return self.inexact(result, exact_enough * magnitude, a, method, axis)

    def product(self, a):
        rows, depth, columns = (self.random.choice([1, 3, 17, 40, 64, 129, 150]) for _ in range(3))
        left, right = self.random.choice([([], []), ([], []), ([2], []), ([2, 1], [3])])
        a = self.source(self.random.choice([left + [rows, depth]] * 3 + [[depth]]), self.random.choice(NAMES + ["Float32"] * 9))
        b = self.source(self.random.choice([right + [depth, columns]] * 3 + [[depth]]), self.random.choice([None, NAME_OF[a.dtype]]))
        result, magnitude = self.precise(np.matmul, a, b)
        return self.inexact(result, (2 if result.dtype == "e" else 16) * magnitude, a, "matmul", b)

    def attempt(self, operations, a):
        """One of the operations that NumPy accepts for this array."""
        for _ in range(20):
            length = len(self.steps)
            try:
                return self.random.choice(operations)(a)
            except (TypeError, ValueError, IndexError, OverflowError):
                del self.steps[length:], self.values[length:]
        return a

    def write(self) -> dict:
        a = self.source(self.shape())
        exact = [self.unary] * 2 + [self.binary] * 6 + [self.view] * 2 + [self.pick] * 2
        exact += [self.cast, self.where, self.transpose, self.reshape, self.changed, self.join, self.take, self.order]
        for _ in range(self.random.randint(0, 4)):
            a = self.attempt(exact, a)
        last = [self.function, self.function_of_two, self.total, self.total, self.product, self.order, self.pick]
        a = self.attempt(last + [self.count, self.binary], a)
        tolerance = np.broadcast_to(self.tolerance, a.shape).astype("d")
        answer = dict(dtype=NAME_OF[a.dtype], shape=a.shape, bytes=self.encode(a.tobytes()), tolerance=self.encode(tolerance.tobytes()))
        return dict(steps=self.steps, result=self.encode(a), **answer)


first, count = int(sys.argv[1]), int(sys.argv[2])
for seed in range(first, first + count):
    print(json.dumps(dict(seed=seed, **Program(seed).write())))

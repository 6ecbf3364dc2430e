"""A program while it is written: its steps, NumPy's value for each, and its sources of chance."""

import base64
import random
from dataclasses import dataclass

import numpy as np

NAMES = "Bool Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float16 Float32 Float32 Float32 Float64".split()
NAME_OF = {np.dtype(name.lower()): name for name in NAMES}
LARGEST_SIZE = 400_000


def in_type(dtype, function, operands):
    return np.asarray(function(*(o.astype(dtype) if isinstance(o, np.ndarray) else o for o in operands)), dtype)


def ours(function, *operands):
    """For element-wise functions. Floats from 8- and 16-bit integers are float32, and from others and bools float64."""
    dtypes = [o.dtype for o in operands if isinstance(o, np.ndarray)]
    result = np.asarray(function(*operands))
    are_whole = all(dtype.kind != "f" for dtype in dtypes)
    mixes_signs = are_whole and np.result_type(*dtypes).kind == "f"
    if result.dtype.kind != "f" or not are_whole or mixes_signs:
        return result
    widest = max((dtype.itemsize for dtype in dtypes if dtype.kind != "b"), default=8)
    return in_type("f" if widest <= 2 else "d", function, operands)


def text(data: bytes) -> str:
    return base64.b64encode(data).decode()


@dataclass
class Step:
    call: list
    reads: list[int]
    value: np.ndarray
    tolerance: np.ndarray | None = None
    # A step within an inexact formula has no answer of its own.
    has_answer: bool = True
    # Checked at the end, whatever the schedule picks besides.
    is_kept: bool = False


class Program:
    """`pick`, `chance` and `structure` decide what may change a kernel. `detail` and `numbers` decide the rest."""

    def __init__(self, seed: int, structure: int) -> None:
        self.detail, self.numbers = random.Random(seed), np.random.default_rng(seed)
        self.structure_seed = structure
        self.restart_structure("start")
        self.steps: list[Step] = []
        # The exact values that later operations may read.
        self.usable: list[np.ndarray] = []
        self.tame = self.chance(0.5)

    def restart_structure(self, place: str) -> None:
        """So that a choice which the details forced changes no later one."""
        self.structure = random.Random(f"{self.structure_seed} {place}")

    def pick(self, *choices):
        return choices[int(self.structure.random() * len(choices))]

    def chance(self, probability: float) -> bool:
        return self.structure.random() < probability

    def axis(self, a: np.ndarray) -> int:
        return self.pick(*range(-a.ndim, a.ndim))

    def axis_or_none(self, a: np.ndarray) -> int | None:
        return None if self.chance(0.25) or a.ndim == 0 else self.axis(a)

    def number_of(self, value: np.ndarray) -> int:
        return next(number for number in reversed(range(len(self.steps))) if self.steps[number].value is value)

    def encode(self, argument: object, reads: list[int]) -> object:
        if isinstance(argument, np.ndarray):
            reads.append(self.number_of(argument))
            return {"step": reads[-1]}
        if isinstance(argument, np.dtype):
            return {"dtype": NAME_OF[argument]}
        if isinstance(argument, float):
            return {"float": text(np.float64(argument).tobytes())}
        if isinstance(argument, bytes):
            return {"bytes": text(argument)}
        return [self.encode(item, reads) for item in argument] if isinstance(argument, (list, tuple)) else argument

    def record(self, result, subject, method: str, *arguments, **traits) -> np.ndarray:
        if np.size(result) > LARGEST_SIZE or np.ndim(result) > 6:
            raise ValueError("too large")
        reads: list[int] = []
        call = [self.encode(subject, reads), method, self.encode(arguments, reads)]
        self.steps.append(Step(call, reads, np.array(result), **traits))
        return self.steps[-1].value

    def keep(self, value: np.ndarray) -> None:
        self.steps[self.number_of(value)].is_kept = True

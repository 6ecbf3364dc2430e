"""One work's random choices: its type, shape, layout and inputs.

Inputs and steps are written once, as Python source that uses NDArray's method names. to_php.py and to_peer.py turn
that into each side's own code.
"""

import math
import random
from typing import Any

FLOATS = ["Float32"] * 7 + ["Float16", "Float64"]
INTEGERS = ["Int32", "Int32", "Int32", "Int64", "Int64", "UInt8", "Int8", "Int16"]
NUMBERS = FLOATS * 2 + INTEGERS
ALL_TYPES = NUMBERS + ["Bool"]

MATRICES = ["square", "square", "tall", "wide", "short rows", "short columns", "odd"]
SEVERAL_AXES = MATRICES + ["batched", "batched", "tiny"]
ALL_SHAPES = SEVERAL_AXES + ["1-D", "1-D"]

INTEGER_RANGES = {"Bool": (0, 2), "Int8": (-50, 50), "UInt8": (0, 100), "Int16": (-9000, 9000)}


class Unsuitable(Exception):
    """The choices do not go together, and are made again."""


class Work:
    def __init__(self, chance: random.Random, on_gpu: bool) -> None:
        self.random, self.on_gpu = chance, on_gpu
        self.inputs: dict[str, str] = {}
        self.is_random = False
        # Where the check must allow more than the result's type suggests.
        self.tolerance, self.is_signless = 0.0, False
        # The operand and axis of a topk(), whose positions may differ between equal values.
        self.ranked: tuple[str, int] | None = None

    def pick(self, *choices: Any) -> Any:
        return self.random.choice(choices)

    def choose(self, dtypes: list[str], shapes: list[str] = ALL_SHAPES, smaller: int = 0) -> None:
        """Costly works are `smaller`: their largest size is halved so many times, but not below 2^20."""
        self.dtype, self.shape_class = self.pick(*dtypes), self.pick(*shapes)
        self.is_float = self.dtype.startswith("Float")
        self.shape = self.shape_of(2 ** self.random.randint(20, max(20, (26 if self.on_gpu else 22) - smaller)))
        self.layout = self.pick(*["dense"] * 4, "strided", "offset", *["transposed", "broadcast"] * (self.ndim > 1))

    def shape_of(self, size: int) -> list[int]:
        side, few, some = 2 ** (size.bit_length() // 2), self.random.randint(2, 8), self.pick(16, 32, 64, 100, 128, 384)
        batch = self.pick([32, 32], [3, 64, 64], [12, 64], [56, 56, 3], [8, 128], [16, 7, 7])
        odd = self.random.randrange(side // 2, side * 2) | 1
        return {
            "tiny": [self.random.randint(4, 32), self.random.randint(4, 32)],
            "square": [math.isqrt(size)] * 2,
            "tall": [size // some, some],
            "wide": [some, size // some],
            "short rows": [size // few, few],
            "short columns": [few, size // few],
            "odd": [odd, size // odd | 1],
            "batched": [size // math.prod(batch), *batch],
            "1-D": [size + self.pick(0, 0, 37)],
        }[self.shape_class]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def axis(self, summed: bool = False) -> int:
        return self.picked_axis([], summed)

    def axis_or_none(self, summed: bool = False) -> int | None:
        return self.picked_axis([None], summed)

    def picked_axis(self, others: list[None], summed: bool) -> Any:
        axis = self.pick(*range(self.ndim), self.ndim - 1, *others)
        if summed and self.dtype == "Float16" and (self.size if axis is None else self.shape[axis]) > 8192:
            raise Unsuitable("the sum would overflow")
        return axis

    def resized(self, axis: int, length: int) -> list[int]:
        return [length if at == axis else old for at, old in enumerate(self.shape)]

    def source(self, shape: list[int], dtype: str, layout: str, between: tuple | None, salt: str) -> str:
        stored, view = shape, ""
        if layout == "transposed":
            stored, view = shape[::-1], ".transpose()"
        elif layout == "strided":
            stored, view = [*shape[:-1], shape[-1] * 2], "[..., ::2]"
        elif layout == "offset":
            stored, view = [*shape[:-1], shape[-1] + 3], "[..., 1:-2]"
        noise = f"noise({math.prod(stored)}, {salt})"
        if "Float" in dtype:
            # A mean other than 0 keeps sums clear of cancellation, and a power of two scales exactly.
            low, high = (int(end * 2**22) for end in between or (-1.75, 2.25))
            values = f"({noise} % {high - low} + {low}).astype(Float32) * {2.0**-22}"
        else:
            low, high = between or INTEGER_RANGES.get(dtype, (-(10**6), 10**6))
            values = f"{noise} % {high - low} + {low}"
        return f"({values}).astype({dtype}).eval().reshape({stored}){view}"

    def add_input(self, source: str) -> str:
        name = "xyzuvw"[len(self.inputs)]
        self.inputs[name] = source
        return name

    def array(self, shape: list[int] | None = None, between: tuple | None = None) -> str:
        """An input of the work's type and layout."""
        return self.add_input(self.source(shape or self.shape, self.dtype, self.layout, between, str(len(self.inputs))))

    def arrays(self, count: int, shape: list[int]) -> str:
        return self.add_input(f"[{self.source(shape, self.dtype, self.layout, None, 'i')} for i in range({count})]")

    def indexes(self, count: int, below: int, dtype: str) -> str:
        return self.add_input(self.source([count], dtype, "dense", (0, below), "99"))

    def other(self, between: tuple | None = None) -> str:
        """A further operand, which is the one that broadcasts."""
        return self.array(self.resized(self.axis(), 1) if self.layout == "broadcast" else None, between)

    def subject(self, between: tuple | None = None) -> str:
        """What a family works on: an input, or a pending expression that both sides compute to the same bits."""
        x = self.array(between=between)
        if self.layout == "broadcast" or self.random.random() < 0.15:
            return f"({x} {'&' if self.dtype == 'Bool' else self.pick('+', '*')} {self.other(between)})"
        return x

    def then(self, value: str, chance: float = 0.2) -> str:
        """Sometimes one more step, of a kind that does not magnify rounding."""
        if self.random.random() >= chance or self.dtype == "Bool":
            return value
        axis = self.pick(None, 0, -1)
        total = f".abs().mean({axis})" if self.is_float else f".sum({axis})"
        return f"({value}){self.pick(' * 3 + 1', total, f'.max({axis})')}"

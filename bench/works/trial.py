"""The peer's side of one work: its inputs, its time, and the check of NDArray's results."""

import math
import time
from typing import Any

import numpy as np

from to_peer import to_peer
from work import Work

TOLERANCES = {"bfloat16": 5e-2, "float16": 2e-2, "float32": 2e-4, "float64": 1e-9, "complex64": 2e-4}
SAMPLES = 400


def coordinates(positions: list[int], shape: tuple[int, ...]) -> tuple[np.ndarray, ...]:
    return np.unravel_index(positions, tuple(shape) or (1,))


def parse(text: str) -> float | complex:
    return complex(*map(float, text.split())) if " " in text else float(text)


def mismatch(ours: np.ndarray, theirs: np.ndarray, tolerance: float) -> str | None:
    wide = theirs.astype(np.promote_types(theirs.dtype, "d"))
    finite = wide[np.isfinite(wide)]
    typical = float(np.abs(finite).mean()) if finite.size else 0.0
    # Halves below 2^-14 have fewer digits.
    floor = 2**-23 if tolerance == TOLERANCES["float16"] else 0
    far = ~np.isclose(ours, wide, tolerance, tolerance * typical + floor, True) if tolerance else ours != theirs
    return f"{ours[far][0]}, not {theirs[far][0]} ({far.sum()} of {far.size} samples)" if far.any() else None


def moments_mismatch(ours: np.ndarray, theirs: np.ndarray) -> str | None:
    moments = np.array([[sample.mean(dtype="d"), sample.std(dtype="d")] for sample in (ours, theirs)])
    close = np.abs(moments[0] - moments[1]).max() <= 8 * moments[1, 1] / math.sqrt(ours.size)
    return None if close else f"mean and deviation {moments[0]}, not {moments[1]}"


class Trial:
    def __init__(self, peer: Any, work: Work, steps: str) -> None:
        self.peer, self.work, self.steps = peer, work, steps
        self.operations = {**peer.operations, "noise": self.noise, "eval": lambda x: x}
        self.inputs = [to_peer(source, [], self.operations)()[0] for source in work.inputs.values()]
        self.run = to_peer(steps, work.inputs, self.operations)
        self.outputs = self.run(*self.inputs)
        sizes = [math.prod(output.shape) for output in self.outputs]
        sampled = {size: sorted({0, size - 1, *work.random.sample(range(size), min(size, SAMPLES))}) for size in sizes}
        self.positions = [sampled[size] for size in sizes]
        peer.wait()

    def noise(self, count: int, salt: int) -> Any:
        """The same as noise() in trial.php."""
        positions = self.operations["arange"](0, count, 1, self.operations["Int64"])
        spread = (positions * 1540483477 + salt * 97531) & 0x7FFFFFFF
        return spread * (spread + 1013904223) // 65536

    def time(self, batch: int) -> float:
        run, inputs = self.run, self.inputs
        start = time.perf_counter()
        for _ in range(batch):
            run(*inputs)
        self.peer.wait()
        return (time.perf_counter() - start) / batch

    def sample(self, outputs: list, number: int) -> np.ndarray:
        values = self.peer.elements(outputs[number], coordinates(self.positions[number], outputs[number].shape))
        return abs(values) if self.work.is_signless else values

    def precise_outputs(self) -> list:
        """In Float64, for where the peer is the one that is off: NumPy adds up a column in the column's own type."""
        double, astype = self.operations["Float64"], self.operations["astype"]

        def widen(x: Any) -> Any:
            return [*map(widen, x)] if isinstance(x, list) else astype(x, double) if "float" in str(x.dtype) else x

        operations = {**self.operations, "Float16": double, "Float32": double}
        return to_peer(self.steps, self.work.inputs, operations)(*widen(self.inputs))

    def ranked_values(self, positions: np.ndarray, source: str, axis: int) -> np.ndarray:
        at = list(coordinates(self.positions[1], self.outputs[1].shape))
        at[axis] = positions
        return self.peer.elements(to_peer(source, self.work.inputs, self.operations)(*self.inputs)[0], tuple(at))

    def difference(self, number: int, dtype: str, shape: list[int], values: list[str]) -> str | None:
        theirs, their_shape = self.sample(self.outputs, number), list(self.outputs[number].shape)
        their_type = str(self.outputs[number].dtype).removeprefix("torch.")
        # PyTorch sums unsigned integers as signed ones.
        if their_type not in (dtype.lower(), dtype.replace("UInt64", "int64")) or shape != their_shape:
            return f"{dtype} {shape}, not {their_type} {their_shape}"
        tolerance = self.work.tolerance or TOLERANCES.get(their_type, 0)
        ours = np.array([*map(parse if tolerance else int, values)])
        if self.work.is_signless:
            ours = abs(ours)
        if self.work.is_random:
            return moments_mismatch(ours, theirs)
        if self.work.ranked and number == 1:
            return mismatch(self.ranked_values(ours, *self.work.ranked), self.sample(self.outputs, 0), 0)
        if mismatch(ours, theirs, tolerance):
            return mismatch(ours, self.sample(self.precise_outputs(), number), tolerance)
        return None

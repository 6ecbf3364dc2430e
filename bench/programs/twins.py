"""The list of twins, and the check of our results against theirs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

Results = list[Tensor]
Function = Callable[..., Results]


@dataclass
class Twin:
    function: Function
    tolerance: float
    step: Callable | None

    def eager(self) -> Function:
        return partial(self.function, self.step) if self.step else self.function

    def compiled(self) -> Function:
        if self.step:
            return partial(self.function, torch.compile(self.step, dynamic=False))
        return torch.compile(self.function, dynamic=False)


TWINS: dict[str, Twin] = {}


def twin(tolerance: float, step: Callable | None = None) -> Callable[[Function], Function]:
    """Marks the twin of the PHP function of the same name.

    Our floats may be off by `tolerance` times the largest magnitude in that result. Integers must be equal.
    A loop names its `step` and gets it as its first argument, so that the step is compiled and not the unrolled loop.
    """

    def register(function: Function) -> Function:
        TWINS[function.__name__] = Twin(function, tolerance, step)
        return function

    return register


def difference(ours: Tensor, theirs: Tensor, tolerance: float) -> str | None:
    """What is wrong with one of our results, if anything."""
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        return f"is {ours.dtype} {list(ours.shape)}, not {theirs.dtype} {list(theirs.shape)}"
    if not theirs.is_floating_point():
        return None if torch.equal(ours, theirs) else f"differs in {int((ours != theirs).sum())} integers"
    if not (ours.isfinite().all() and theirs.isfinite().all()):
        return "is not finite on one side"
    error = float((ours.double() - theirs.double()).abs().max())
    allowed = tolerance * float(theirs.abs().max())
    return None if error <= allowed else f"is off by {error:.2g}, and {allowed:.2g} is allowed"

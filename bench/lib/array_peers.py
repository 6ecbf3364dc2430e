"""The peers of bench/arrays.php. Reads `PEER WORK SIZE BATCH` lines, and answers each with one run's seconds."""

import functools
import sys
import time
from typing import Any, Callable

import numpy as np

Work = tuple[Callable[[], object], Callable[[], object]]


def works(xp: Any, uniform: Callable, size: int) -> dict[str, Callable[[], functools.partial]]:
    """Each entry makes its inputs and gives the call to time. `xp` is NumPy or PyTorch."""
    side = round(size**0.5)

    def on(function: Callable, *shapes: list[int]) -> Callable[[], functools.partial]:
        return lambda: functools.partial(function, *map(uniform, shapes))

    return {
        "fused": on(lambda a, b, c: xp.sqrt(a * a + b * b) * 0.5 + xp.exp(-c), [size], [size], [size]),
        "distance": on(lambda a, b: ((a - b) ** 2).sum(), [size], [size]),
        "sum": on(lambda a: a.sum(), [size]),
        "sum0": on(lambda a: a.sum(0), [side, side]),
        "sum1": on(lambda a: a.sum(1), [side, side]),
        "cumsum": on(lambda a: a.cumsum(0), [size]),
        "topk": on(lambda a, q: (a @ q).topk(10), [size, 384], [384]),
        "argsort": on(lambda a: a.argsort(stable=True), [size]),
        "add": on(lambda a, b: a + b, [size], [size]),
    }


def uniform(shape: list[int]) -> np.ndarray:
    return np.random.default_rng(0).random(shape, "f")


@functools.lru_cache(maxsize=2)
def prepare(peer: str, work: str, size: int) -> Work:
    """The call to time, and the call that waits for it."""
    if peer == "NumPy":
        return works(np, uniform, size)[work](), lambda: None
    if peer == "PyOpenCL":
        import pyopencl
        import pyopencl.array
        import pyopencl.tools

        devices = [d for p in pyopencl.get_platforms() for d in p.get_devices() if d.name == sys.argv[1]]
        queue = pyopencl.CommandQueue(pyopencl.Context(devices[:1]))
        pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
        made = works(None, lambda shape: pyopencl.array.to_device(queue, uniform(shape), pool), size)
        return made[work](), queue.finish
    import torch

    torch.backends.cuda.matmul.allow_tf32 = False
    call = works(torch, lambda shape: torch.rand(shape, device="cuda"), size)[work]()
    if peer == "torch.compile":
        call = functools.partial(torch.compile(call.func), *call.args)
    return call, torch.cuda.synchronize


for line in sys.stdin:
    peer, work, size, batch = line.split()
    try:
        call, wait = prepare(peer, work, int(size))
    except (ImportError, AssertionError, RuntimeError) as error:
        print(f"{peer}: {error}", file=sys.stderr)
        print("nan", flush=True)
        continue
    wait()
    start = time.perf_counter()
    for _ in range(int(batch)):
        call()
    wait()
    print((time.perf_counter() - start) / int(batch), flush=True)

"""Times the peer of bench/onnx.php: time_peer.py cpu|cuda

Each line of input is a model's folder. It is answered by a line with the seconds from inputs on the device to outputs
on the host. The peer is onnxruntime on a CPU. On a GPU it is the same network in eager PyTorch, with random weights.
"""

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Callable

from cases import load_values, open_session

Work = Callable[[], object]


def in_onnxruntime(folder: Path) -> Work:
    session, inputs = open_session(folder), load_values(folder / "inputs")
    return lambda: session.run(None, inputs)


def in_pytorch(folder: Path, device: str) -> Work:
    import torch

    from architectures import NETWORKS

    torch.set_grad_enabled(False)
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
    twin, inputs = json.loads((folder / "torch.json").read_text()), load_values(folder / "inputs")
    network = NETWORKS[twin["network"]]().eval().to(device)
    arguments = [torch.from_numpy(inputs[name]).to(device) for name in twin["inputs"]]

    def work() -> object:
        outputs = network(*arguments)
        return [output.cpu() for output in outputs] if isinstance(outputs, tuple) else outputs.cpu()

    return work


def median_time(work: Work, budget: float) -> float:
    for _ in range(3):
        work()
    times: list[float] = []
    end = time.perf_counter() + budget
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    device = sys.argv[1]
    for line in sys.stdin:
        folder = Path(line.rstrip("\n"))
        try:
            if device == "cpu":
                print(median_time(in_onnxruntime(folder), 1.0), flush=True)
            else:
                print(median_time(in_pytorch(folder, device), 0.3), flush=True)
        except Exception as error:
            print(repr(error), flush=True)


if __name__ == "__main__":
    main()

"""The PyTorch side of programs.php: run_twins.py TASK FOLDER cpu|cuda ...

compile-all LIMIT NAME...  fills torch.compile's cache, in a process for each program
compile NAME               is one such process
time                       answers each program's name on its input with a line of JSON
"""

import importlib
import json
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from twins import TWINS, Results, Twin, difference

CORES = len(os.sched_getaffinity(0))


def first_line(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0][:160]


class Peer:
    def __init__(self, folder: str, device: str) -> None:
        self.folder = Path(folder)
        self.device = device

    def load(self, name: str) -> tuple[Twin, dict[str, Any]]:
        about = json.loads((self.folder / f"{name}.json").read_text())
        importlib.import_module(about["field"])
        arrays = load_file(self.folder / f"{name}.inputs.safetensors")
        # Copies are aligned and in ordinary memory, which a file's pages are not.
        inputs = {key: array.to(self.device, copy=True) for key, array in arrays.items()}
        return TWINS[name], dict(sorted(inputs.items())) | about["numbers"]

    def wait(self) -> None:
        if self.device == "cuda":
            torch.cuda.synchronize()

    def compile_all(self, limit: int, names: list[str]) -> None:
        """Leaves NAME.compile for each program: empty if it compiled, and else the reason why not."""

        def compile_apart(name: str) -> None:
            command = [sys.executable, "-B", __file__, "compile", str(self.folder), self.device, name]
            try:
                ended = subprocess.run(command, capture_output=True, text=True, timeout=limit)
                lines = (ended.stdout or ended.stderr).strip().splitlines() or ["no message"]
                reason = f"compile failed: {lines[-1][:160]}" if ended.returncode else ""
            except subprocess.TimeoutExpired:
                reason = f"compile took over {limit} s"
            (self.folder / f"{name}.compile").write_text(reason)

        started = time.perf_counter()
        with ThreadPoolExecutor(min(CORES, 16)) as pool:
            list(pool.map(compile_apart, names))
        print(f"torch.compile of PyTorch {torch.__version__} took {time.perf_counter() - started:.0f} s")

    def compile(self, name: str) -> None:
        try:
            twin, inputs = self.load(name)
            configure_compiler()
            twin.compiled()(**inputs)
            self.wait()
        except Exception as error:
            print(first_line(error))
            sys.exit(1)

    def best_time(self, work: Callable[[], Results]) -> float:
        """One run's seconds in the best of three batches, as Program::measure() takes ours."""

        def batch_time(runs: int) -> float:
            self.wait()
            started = time.perf_counter()
            for _ in range(runs):
                work()
            self.wait()
            return (time.perf_counter() - started) / runs

        batch_time(1)
        runs = max(1, min(50, int(0.03 / batch_time(1))))
        return min(batch_time(runs) for _ in range(3))

    def check(self, name: str, theirs: Results, tolerance: float) -> str | None:
        ours = load_file(self.folder / f"{name}.results.safetensors")
        if len(ours) != len(theirs):
            return f"{len(ours)} results, not {len(theirs)}"
        for number, expected in enumerate(theirs):
            if wrong := difference(ours[str(number)].to(self.device), expected, tolerance):
                return f"result {number} {wrong}"
        return None

    def compiled_time(self, name: str, twin: Twin, inputs: dict[str, Any]) -> tuple[float | None, str | None]:
        """The time with torch.compile, or the reason why there is none."""
        outcome = self.folder / f"{name}.compile"
        if not outcome.exists():
            return None, None
        if reason := outcome.read_text():
            return None, reason
        try:
            configure_compiler()
            compiled = twin.compiled()
            return self.best_time(lambda: compiled(**inputs)), None
        except Exception as error:
            return None, f"compile failed: {first_line(error)}"

    def measure(self, name: str) -> dict[str, Any]:
        twin, inputs = self.load(name)
        eager = twin.eager()
        wrong = self.check(name, eager(**inputs), twin.tolerance)
        seconds = self.best_time(lambda: eager(**inputs))
        compiled, note = self.compiled_time(name, twin, inputs)
        return {"times": {"eager": seconds, "compiled": compiled, "note": note}, "wrong": wrong}

    def serve(self) -> None:
        # Whatever a library prints goes to the error stream, and so cannot be taken for an answer.
        answers = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
        for line in sys.stdin:
            try:
                answer = self.measure(line.strip())
            except Exception as error:
                answer = {"error": first_line(error)}
            # PHP's next program needs the device's memory.
            torch.cuda.empty_cache()
            print(json.dumps(answer), file=answers, flush=True)


def configure_compiler() -> None:
    """The same in every process, since the settings are part of the cache's keys."""
    config: Any = importlib.import_module("torch._inductor.config")
    # Launch settings that were picked while other processes shared the GPU must not be kept for the timed run.
    config.autotune_local_cache = False


def main(task: str, folder: str, device: str, *arguments: str) -> None:
    warnings.simplefilter("ignore")
    # The programs compile side by side, so none needs a pool of its own.
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    torch.set_num_threads(CORES)
    torch.set_grad_enabled(False)
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    peer = Peer(folder, device)
    if task == "compile-all":
        peer.compile_all(int(arguments[0]), list(arguments[1:]))
    elif task == "compile":
        peer.compile(arguments[0])
    else:
        peer.serve()


if __name__ == "__main__":
    main(*sys.argv[1:])

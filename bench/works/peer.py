"""Makes the works and runs the peer's side: peer.py numpy|torch|torch-cpu gpu|cpu SUITE

Each line of input is a JSON list of a method of Server and its arguments, and is answered by one line.
"""

import json
import random
import sys
import time
import warnings
from typing import Any

from algebra import ALGEBRA
from families import FAMILIES
from numpy_peer import NumPy
from products import CONVOLUTIONS, PRODUCTS, attention_table, table
from sets import SETS
from to_php import to_php
from trial import Trial
from work import Unsuitable, Work

SUITES: dict[str, list] = {
    "arrays": FAMILIES, "products": PRODUCTS, "convolutions": CONVOLUTIONS, "sets": SETS, "algebra": ALGEBRA,
}


def make_work(families: list, seed: int, on_gpu: bool) -> tuple[Work, str]:
    chance = random.Random(seed)
    while True:
        try:
            work = Work(chance, on_gpu)
            return work, families[seed % len(families)](work)
        except Unsuitable:
            continue


class Server:
    peer: Any
    trial: Trial

    def __init__(self, peer: str, device: str, suite: str) -> None:
        self.on_gpu = device == "gpu"
        fixed_suites = {
            "table": table(4096, 10**6, ["Float16", "BFloat16"]) if self.on_gpu else table(1024, 10**5, []),
            "attention": attention_table(8192 if self.on_gpu else 1024),
        }
        self.families = (SUITES | fixed_suites)[suite]
        if peer == "numpy":
            self.peer = NumPy()
        else:
            from torch_peer import PyTorch

            self.peer = PyTorch({"torch": "cuda", "torch-cpu": "cpu"}[peer])

    def about(self) -> dict:
        return {"name": self.peer.name, "families": [family.__name__ for family in self.families]}

    def describe(self, seed: int) -> dict:
        # The last work's arrays go before the next one's come.
        vars(self).pop("trial", None)
        self.work, self.steps = make_work(self.families, seed, self.on_gpu)
        return {
            "operands": f"{self.work.dtype} {'x'.join(map(str, self.work.shape))} {self.work.layout}",
            "inputs": {name: to_php(source) for name, source in self.work.inputs.items()},
            "steps": to_php(self.steps),
        }

    def start(self) -> list[list[int]]:
        """Runs the work last described, and gives the positions to sample in each output."""
        self.trial = Trial(self.peer, self.work, self.steps)
        if not self.on_gpu and self.families not in (FAMILIES, SETS):
            # The threads of BLAS and OpenMP go on spinning for a while, on the cores that are timed next.
            time.sleep(0.3)
        return self.trial.positions

    def difference(self, *output: Any) -> str | None:
        return self.trial.difference(*output)

    def time(self, batch: int) -> float:
        return self.trial.time(batch)


warnings.simplefilter("ignore")
server = Server(*sys.argv[1:])
for line in sys.stdin:
    method, *arguments = json.loads(line)
    try:
        answer = {"result": getattr(server, method)(*arguments)}
    except Exception as error:
        answer = {"error": f"{type(error).__name__}: {error}"}
    print(json.dumps(answer), flush=True)

"""A model's folder: model.onnx, its inputs, and onnxruntime's outputs.

Arrays of numbers are in inputs.npz and outputs.npz. Strings and ZipMap's maps are in inputs.json and outputs.json.
torch.json, where there is one, names the same network in architectures.py, and gives the order of its inputs.
"""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np

Values = dict[str, Any]


def save_values(stem: Path, values: Values) -> None:
    numbers = {name: x for name, x in values.items() if isinstance(x, np.ndarray) and x.dtype.kind not in "OU"}
    others = {name: x if isinstance(x, list) else x.tolist() for name, x in values.items() if name not in numbers}
    if numbers:
        np.savez(stem.with_suffix(".npz"), **dict[str, Any](numbers))
    if others:
        stem.with_suffix(".json").write_text(json.dumps(others))


def load_values(stem: Path) -> Values:
    numbers, others = stem.with_suffix(".npz"), stem.with_suffix(".json")
    values = dict(np.load(numbers)) if numbers.exists() else {}
    if others.exists():
        values |= {name: np.array(x, dtype=object) for name, x in json.loads(others.read_text()).items()}
    return values


def open_session(folder: Path, threads: int = 0) -> Any:
    """By default with a thread for each core that this process may use."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or len(os.sched_getaffinity(0))
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(folder / "model.onnx", options, providers=["CPUExecutionProvider"])


def save_case(folder: Path, inputs: Values) -> None:
    session = open_session(folder, threads=1)
    names = [output.name for output in session.get_outputs()]
    save_values(folder / "inputs", inputs)
    save_values(folder / "outputs", dict(zip(names, session.run(None, inputs))))

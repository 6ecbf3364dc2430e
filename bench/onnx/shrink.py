"""Makes a small copy of what export.py wrote, to take to another machine: shrink.py FOLDER COPY [NAME...]

The graphs stay as they are. Large weights become external data, which is left out: on the other machine, fill.py makes
seeded values with the same mean and deviation. The stored outputs are onnxruntime's for those values.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from cases import load_values, save_case
from fill import WEIGHTS, fill


def is_large_weight(values: np.ndarray) -> bool:
    """A mask has few distinct values, and must stay as it is."""
    if values.size <= 4096 or values.dtype.name not in ("float32", "int8", "uint8"):
        return False
    return len(np.unique(values.ravel()[:100_000])) > 16


def shrink(source: Path, copy: Path) -> None:
    shutil.rmtree(copy, ignore_errors=True)
    copy.mkdir(parents=True)
    model, listing, offset = onnx.load(source / "model.onnx"), [], 0
    for tensor in model.graph.initializer:
        values = numpy_helper.to_array(tensor)
        if not is_large_weight(values):
            continue
        mean, deviation = float(values.mean()), float(values.std())
        listing.append(dict(size=values.size, dtype=values.dtype.name, mean=mean, deviation=deviation))
        outside = onnx.TensorProto(name=tensor.name, dims=tensor.dims, data_type=tensor.data_type)
        outside.data_location = onnx.TensorProto.EXTERNAL
        for key, value in dict(location=WEIGHTS, offset=offset, length=values.nbytes).items():
            outside.external_data.add(key=key, value=str(value))
        tensor.CopyFrom(outside)
        offset += values.nbytes
    (copy / "model.onnx").write_bytes(model.SerializeToString())
    (copy / "weights.json").write_text(json.dumps(listing))
    if (source / "torch.json").exists():
        shutil.copy(source / "torch.json", copy)
    fill(copy)
    save_case(copy, load_values(source / "inputs"))
    (copy / WEIGHTS).unlink()


if __name__ == "__main__":
    root, target = Path(sys.argv[1]), Path(sys.argv[2])
    if root.resolve() == target.resolve():
        sys.exit("The copy needs a folder of its own.")
    for name in sys.argv[3:] or sorted(path.parent.name for path in root.glob("*/model.onnx")):
        shrink(root / name, target / name)

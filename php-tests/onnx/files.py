"""Writes models with their inputs and answers, as onnx.inc reads them."""

import base64
import json
import pathlib

import numpy as np
import onnx
from onnx import numpy_helper


def encoded(value):
    if isinstance(value, onnx.TensorProto):
        value = numpy_helper.to_array(value)
    if value is None:
        return None
    if isinstance(value, list):
        return {"items": [encoded(item) for item in value]}
    if isinstance(value, dict):
        return {"map": value}
    value = np.asarray(value)
    if value.dtype.kind in "OU":
        return {"strings": value.tolist()}
    return {"dtype": value.dtype.name, "shape": value.shape, "bytes": base64.b64encode(value.tobytes()).decode()}


def write(folder, name, model, runs, **facts):
    """Each run is a dictionary of inputs and one of outputs."""
    path = pathlib.Path(folder) / name
    onnx.save(model, f"{path}.onnx")
    runs = [[{key: encoded(value) for key, value in side.items()} for side in run] for run in runs]
    pathlib.Path(f"{path}.json").write_text(json.dumps({"runs": runs, **facts}))

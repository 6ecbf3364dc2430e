"""Writes the standard's cases with small changes that mostly make them invalid: mutants.py FOLDER SEED COUNT"""

import copy
import sys

import files
import numpy as np
import standard
from onnx import helper

random = np.random.default_rng(int(sys.argv[2]))
ODD_INTEGERS = [0, 1, -1, 2, -2, 3, 5, 17, -17, 2**31, 2**62, 2**63 - 1, -(2**63)]
ODD_FLOATS = [0.0, -1.0, 1e-30, 1e30, np.inf, np.nan]


def pick(choices):
    return choices[random.integers(len(choices))]


def change_attribute(model, _):
    attributes = [attribute for node in model.graph.node for attribute in node.attribute]
    if not attributes:
        return
    attribute = pick(attributes)
    attribute.i, attribute.f = pick(ODD_INTEGERS), pick(ODD_FLOATS)
    for values, odd in [(attribute.ints, ODD_INTEGERS), (attribute.floats, ODD_FLOATS)]:
        if values and random.random() < 0.7:
            values[random.integers(len(values))] = pick(odd)
        elif values:
            values.pop()


def change_wiring(model, inputs):
    node = pick(model.graph.node)
    if node.input:
        node.input[random.integers(len(node.input))] = pick(["", *inputs])


def change_input(_, inputs):
    name = pick(list(inputs))
    x = inputs[name]
    odd = ODD_FLOATS if x.dtype.kind == "f" else ODD_INTEGERS
    changes = [
        lambda: x[None],
        lambda: x.reshape(-1),
        lambda: np.resize(x, ()),
        lambda: np.resize(x, [pick([0, 1, length, length, length + 1]) for length in x.shape]),
        lambda: np.resize(x, x.shape[1:]),
        lambda: x.astype(pick([bool, np.int8, np.uint64, np.int64, np.float16, np.float64])),
        lambda: np.where(random.random(x.shape) < 0.5, np.array(pick(odd)).astype(x.dtype), x),
    ]
    with np.errstate(all="ignore"):
        inputs[name] = np.asarray(pick(changes)())


def is_small(case):
    inputs = case.data_sets[0][0]
    are_plain = all(isinstance(x, (np.ndarray, np.generic)) and x.dtype.kind in "biuf" and x.size < 2000 for x in inputs)
    return inputs and are_plain and len(case.model.graph.node) < 8


by_operator = {}
for case in filter(is_small, standard.cases()):
    by_operator.setdefault(case.model.graph.node[-1].op_type, []).append(case)
for number in range(int(sys.argv[3])):
    case = pick(pick(list(by_operator.values())))
    model = copy.deepcopy(case.model)
    inputs = {name: np.asarray(x) for name, x in standard.runs_of(case)[0][0].items()}
    for _ in range(random.integers(1, 4)):
        pick([change_attribute, change_wiring, change_input, change_input])(model, inputs)
    for port in model.graph.input:
        port.type.CopyFrom(helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(inputs[port.name].dtype), None))
    files.write(sys.argv[1], f"{number}-{case.name}", model, [[inputs, {}]])

"""Writes the operator cases of the onnx package: standard.py FOLDER"""

import sys
import warnings

import files
from onnx import TensorProto
from onnx.backend.test.case.node import collect_testcases

OUR_TYPES = {
    getattr(TensorProto, name)
    for name in "BOOL INT8 INT16 INT32 INT64 UINT8 UINT16 UINT32 UINT64 FLOAT16 BFLOAT16 FLOAT DOUBLE".split()
}


def cases():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return collect_testcases()


def runs_of(case):
    sides = [case.model.graph.input, case.model.graph.output]
    return [[dict(zip([port.name for port in ports], values)) for ports, values in zip(sides, run)] for run in case.data_sets]


if __name__ == "__main__":
    for case in cases():
        ports = [*case.model.graph.input, *case.model.graph.output]
        has_our_types = all(port.type.tensor_type.elem_type in OUR_TYPES for port in ports)
        # These graphs spell out log(1 + tiny), which is 0 in any runtime, and keep the answers of the exact operator.
        is_spelled_out = case.name.startswith("test_logsoftmax_small") and "expanded" in case.name
        # Where the exact transform is 0, the answers hold the rounding errors of another FFT.
        atol = 1e-6 if is_spelled_out or case.name.startswith("test_dft_inverse") else case.atol
        files.write(sys.argv[1], case.name, case.model, runs_of(case), rtol=case.rtol, atol=atol, hasOurTypes=has_our_types)

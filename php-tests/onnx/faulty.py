"""Writes models that must be refused, and a few to misuse: faulty.py FOLDER"""

import pathlib
import sys

import numpy as np
import onnx
from onnx import helper, numpy_helper, parser

folder = pathlib.Path(sys.argv[1])
PORTS = "(float[N, 2] x) => (float[N, 2] y)"


def parsed(text, opset=17):
    return parser.parse_model(f'<ir_version: 9, opset_import: ["" : {opset}, "local" : 1, "ai.onnx.ml" : 3]> graph {text}')


def save(name, model):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / f"{name}.onnx").write_bytes(model.SerializeToString())


def function(name, body):
    return f'<domain: "local", opset_import: ["" : 17, "local" : 1]> {name} (x) => (y) {{ {body} }}'


def with_external(name, location, **entries):
    model = parsed(f"{PORTS} {{ y = Add(x, w) }}")
    tensor = onnx.TensorProto(name="w", dims=[2], data_type=onnx.TensorProto.FLOAT, data_location=1)
    for key, value in {"location": location, **entries}.items():
        tensor.external_data.add(key=key, value=str(value))
    model.graph.initializer.append(tensor)
    save(f"inner/{name}", model)


def nested(depth):
    model = parsed("(bool c, float[N, 2] x) => (float[N, 2] y) { y = Identity(x) }")
    graph = model.graph
    for level in range(depth):
        node = graph.node[0]
        node.op_type, node.input[0] = "If", "c"
        for name in ["else_branch", "then_branch"]:
            inner = helper.make_node("Identity", ["x"], [f"y{level}"])
            branch = helper.make_graph([inner], name, [], [helper.make_empty_tensor_value_info(f"y{level}")])
            node.attribute.append(helper.make_attribute(name, branch))
        graph = node.attribute[1].g
    return model


plain = parsed("""(float[N, 2] x, int32[N] counts) => (float[N, 2] y, int32[N] picked) <int32[3] table = {5, 6, 7}> {
    y = Neg(x) picked = Gather(table, counts) }""")
helper.set_model_props(plain, {"author": "Zoë"})
save("plain", plain)
save("other", parsed(f"{PORTS} {{ y = Abs(x) }}"))
save("unsorted", parsed(f"{PORTS} {{ y = Neg(a) a = Abs(x) }}"))
save("lacking", parsed(f"""{PORTS} {{ a = Frobnicate(x) b = com.microsoft.FusedGemm(a) c = Relu<gain = 2>(b)
    d = Cast<to = 17>(c) y = Pad<mode = "mirror">(d, x) }}"""))
save("future", parsed(f"{PORTS} {{ y = Abs(x) }}", opset=99))
save("cycle", parsed(f"{PORTS} {{ a = Add(x, y) y = Neg(a) }}"))
save("dangling", parsed(f"{PORTS} {{ y = Add(x, lost) }}"))
save("wrong-kind", parsed(f"{PORTS} {{ y = LeakyRelu<alpha = 1>(x) }}"))
save("recursive", parsed(f"{PORTS} {{ y = local.F(x) }} {function('F', 'y = local.F(x)')}"))
doubling = [function(f"F{level}", f"a = local.F{level + 1}(x) y = local.F{level + 1}(a)") for level in range(22)]
save("exploding", parsed(f"{PORTS} {{ y = local.F0(x) }} {' '.join(doubling)} {function('F22', 'y = Neg(x)')}"))
weights = f"w = Constant<value_floats = {[1.0] * 20000}>() y = Add(x, w)"
save("swelling", parsed(f"{PORTS} {{ y = local.F10(x) }} {' '.join(doubling[10:])} {function('F22', weights)}"))
# A graph of two million empty nodes.
(folder / "crowded.onnx").write_bytes(b"\x3a\x80\x80\x80\x02" + b"\x0a\x00" * 2**21)
save("deep", nested(28))
save("deeper", nested(60))
save("endless", parsed("""(float[N, 2] x) => (float[N, 2] y) { y = Loop("", "", x) <
    body = body (int64 i, bool c, float[N, 2] v) => (bool d, float[N, 2] w) { d = Identity(c) w = Identity(v) }> }"""))
save("tree-cycle", parsed(f"""{PORTS} {{ y = ai.onnx.ml.TreeEnsembleRegressor<n_targets = 1, nodes_treeids = [0, 0],
    nodes_nodeids = [0, 1], nodes_modes = ["BRANCH_LT", "BRANCH_LT"], nodes_featureids = [0, 0], nodes_values = [0.0, 0.0],
    nodes_truenodeids = [1, 0], nodes_falsenodeids = [1, 0], target_treeids = [0], target_nodeids = [1], target_ids = [0],
    target_weights = [1.0]>(x) }}"""))
for name, shape in [("short-tensor", [3]), ("huge-tensor", [2**20, 2**20, 2**10])]:
    model = parsed(f"{PORTS} {{ y = Add(x, w) }}")
    model.graph.initializer.append(numpy_helper.from_array(np.float32([1, 2]), "w"))
    model.graph.initializer[0].dims[:] = shape
    save(name, model)

with_external("external", "weights.bin", offset=4, length=8)
with_external("cut", "weights.bin", offset=8)
with_external("parent", "../secret.bin")
with_external("absolute", folder / "secret.bin")
with_external("linked", "link.bin")
np.float32([0, 10, 20]).tofile(folder / "inner/weights.bin")
np.float32([1, 2]).tofile(folder / "secret.bin")
(folder / "inner/link.bin").symlink_to(folder / "secret.bin")

"""Writes small graphs of the kinds that exporters make, with onnxruntime's answers: graphs.py FOLDER"""

import sys

import files
import numpy as np
import onnxruntime
from onnx import helper, numpy_helper, parser

random = np.random.default_rng(24)
onnxruntime.set_default_logger_severity(4)


def floats(*shape):
    return random.normal(size=shape).astype(np.float32)


def ints(*values):
    return np.array(values, np.int64)


def add(name, model, *all_inputs, **facts):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    names = [port.name for port in session.get_outputs()]
    runs = [[inputs, dict(zip(names, session.run(None, inputs)))] for inputs in all_inputs]
    files.write(sys.argv[1], name, model, runs, **facts)


def parsed(text, opset=17):
    return parser.parse_model(f'<ir_version: 9, opset_import: ["" : {opset}, "local" : 1]> graph {text}')


def add_node(name, operator, inputs, constants=(), outputs=1, opset=19, domain="", **attributes):
    """The constants follow the inputs, and None leaves one out."""
    given = {f"x{number}": value for number, value in enumerate(inputs)}
    stored = [None if value is None else numpy_helper.from_array(value, f"c{number}") for number, value in enumerate(constants)]
    names = [*given, *[tensor.name if tensor else "" for tensor in stored]]
    node = helper.make_node(operator, names, [f"y{number}" for number in range(outputs)], domain=domain, **attributes)
    ports = [helper.make_tensor_value_info(key, helper.np_dtype_to_tensor_dtype(value.dtype), None) for key, value in given.items()]
    results = [helper.make_empty_tensor_value_info(output) for output in node.output]
    graph = helper.make_graph([node], name, ports, results, [tensor for tensor in stored if tensor])
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid("ai.onnx.ml", 3)]
    add(name, helper.make_model(graph, ir_version=9, opset_imports=opsets), given, atol=1e-4)


def attention():
    signature = "(float[B, 2, Q, 8] q, float[B, 2, K, 8] k, float[B, 2, K, 8] v, float[B, 1, 1, K] m) => (float[B, 2, Q, 8] y)"
    constants = "<float c = {2.5}, float zero = {0}, float low = {-3e38}, float mild = {-2}, float[2, 1, 1] heads = {1, 2}>"
    keys = "t = Transpose<perm = [0, 1, 3, 2]>(k)"
    spellings = {
        "divided": "p = MatMul(q, t) d = Div(p, c) s = Add(d, m) w = Softmax(s)",
        "scaled-apart": "a = Mul(q, c) b = Mul(t, c) p = MatMul(a, b) s = Add(m, p) n = Softmax(s) i = IsNaN(n) w = Where(i, zero, n)",
        "barred": "p = MatMul(q, t) g = Greater(m, zero) s = Where(g, p, low) w = Softmax<axis = 3>(s)",
        "barred-nan": "u = Div(zero, zero) i = Div(low, zero) g = Greater(m, zero) n = Where(g, t, u) p = MatMul(q, n) s = Where(g, p, i) w = Softmax(s)",
        "barred-inversely": "p = MatMul(q, t) g = Greater(m, zero) s = Where(g, low, p) w = Softmax(s)",
        "not-quite-mild": "p = MatMul(q, t) g = Greater(m, zero) s = Where(g, p, mild) w = Softmax(s)",
        "not-quite-by-heads": "p = MatMul(q, t) s = Mul(p, heads) w = Softmax(s)",
        "not-quite-late-scale": "p = MatMul(q, t) d = Add(p, m) s = Mul(c, d) w = Softmax(s)",
        "not-quite-axis": "p = MatMul(q, t) w = Softmax<axis = 2>(p)",
    }
    for name, steps in spellings.items():
        runs = []
        for batch, queries, count in [(1, 5, 7), (3, 1, 20)]:
            mask = floats(batch, 1, 1, count)
            mask[..., :2] = [1, -1]
            runs.append({"q": floats(batch, 2, queries, 8), "k": floats(batch, 2, count, 8), "v": floats(batch, 2, count, 8), "m": mask})
        model = parsed(f"{signature} {constants} {{ {keys} {steps} y = MatMul(w, v) }}")
        add(f"attention-{name}", model, *runs, isFused="not-quite" not in name)


def control():
    shapes = [{"x": floats(*shape)} for shape in [(2, 6), (5, 6), (2, 6), (1, 6)]]
    add("shapes", parsed("""(float[N, 6] x) => (float[M] y, int64[N] r) <int64 zero = {0}, int64 one = {1}, int64[1] six = {6}> {
        s = Shape(x) n = Gather(s, zero) r = Range(zero, n, one) size = Mul(n, six) f = Reshape(x, size)
        c = Cast<to = 1>(n) y = Div(f, c) }"""), *shapes)
    add("shape-of-values", parsed("""(float[N, 6] x) => (float[M] y) <float zero = {0}, int64[1] one = {1}> {
        g = Greater(x, zero) z = NonZero(g) s = Shape(z) n = Gather(s, one) y = ConstantOfShape<value = float[1] {3}>(n) }"""), *shapes)
    add("loop", parsed("""(float[N, 6] x) => (float[N, 6] y, float[R] sums) <float limit = {500}, bool go = {1}, int64 most = {50}> {
        a = Abs(x)
        y, sums = Loop(most, go, a) <body = body (int64 i, bool c, float[N, 6] v) => (bool more, float[N, 6] next, float sum) {
            sum = ReduceSum<keepdims = 0>(v)
            more = Less(sum, limit)
            next = If(more) <
                then_branch = grow () => (float[N, 6] doubled) { t = Add(v, v) doubled = Add(t, a) },
                else_branch = stay () => (float[N, 6] same) { same = Identity(v) }>
        }> }"""), *shapes)
    add("no-rounds", parsed("""(int64 n) => (int64[R, 1] y) <bool go = {1}, int64[1] one = {1}> {
        y = Loop(n, go) <body = body (int64 i, bool c) => (bool more, int64[1] row) { more = Identity(c) row = Add(i, one) }> }"""),
        {"n": np.array(0)}, {"n": np.array(2)})
    add("large-mask", parsed("""(float[N, N] x) => (float[N, N] y) {
        s = Shape(x) ones = ConstantOfShape<value = float[1] {1}>(s) mask = Trilu(ones) y = Mul(x, mask) }"""),
        {"x": floats(130, 130)}, {"x": floats(3, 3)}, {"x": floats(131, 131)})
    add("functions", parsed("""(float[N, 6] x) => (float[N, 6] y) { a = local.Twice<slope = 0.5>(x) y = local.Leaky(a) }
        <domain: "local", opset_import: ["" : 17, "local" : 1]>
        Twice <slope> (x) => (y) { a = local.Leaky<by = @slope>(x) y = local.Leaky<by = @slope>(a) }
        <domain: "local", opset_import: ["" : 17]>
        Leaky <by: float = 0.25> (x) => (y) { y = LeakyRelu<alpha: float = @by>(x) }""".replace("= @slope", ": float = @slope")), *shapes)
    add("old-softmax", parsed("(float[2, 3, 4] x) => (float[2, 3, 4] y) { y = Softmax(x) }", opset=11), {"x": floats(2, 3, 4)})
    add("layer-norm", parsed("""(float[N, 6] x) => (float[N, 6] y) <float two = {2}, float eps = {1e-5}> {
        m = ReduceMean<axes = [-1]>(x) d = Sub(x, m) p = Pow(d, two) v = ReduceMean<axes = [-1]>(p)
        e = Add(v, eps) s = Sqrt(e) y = Div(d, s) }"""), *shapes)


def windows():
    for number in range(60):
        axes = 1 + number % 3
        groups, inputs, outputs = (int(random.integers(1, top)) for top in (3, 6, 7))
        size, strides, dilations = (random.integers(1, top, axes).tolist() for top in (5, 4, 3))
        pads = [int(random.integers(0, length)) for length in size * 2]
        x = floats(2, groups * inputs, *random.integers(8, 40 if axes < 3 else 11, axes))
        sliding = {"strides": strides, "pads": pads, "dilations": dilations}
        bias = floats(groups * outputs)
        add_node(f"conv-{number}", "Conv", [x], [floats(groups * outputs, inputs, *size), bias], group=groups, **sliding)
        extra = [int(random.integers(0, stride)) for stride in strides]
        weight = floats(groups * inputs, outputs, *size)
        add_node(f"transposed-{number}", "ConvTranspose", [x], [weight, bias], group=groups, output_padding=extra, **sliding)
        pool = {"kernel_shape": size, "strides": strides, "pads": pads, "ceil_mode": number // 3 % 2}
        add_node(f"max-pool-{number}", "MaxPool", [x], **pool)
        add_node(f"average-pool-{number}", "AveragePool", [x], count_include_pad=number // 6 % 2, **pool)
    add_node("conv-deep", "Conv", [floats(1, 70, 37, 41)], [floats(37, 70, 3, 3) / 8], pads=[1] * 4)
    for mode in ["nearest", "linear", "cubic"]:
        for mapping in ["half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric"]:
            how = {"mode": mode, "coordinate_transformation_mode": mapping, "nearest_mode": "floor"}
            add_node(f"resize-{mode}-{mapping}", "Resize", [floats(1, 2, 5, 9)], [None, np.float32([1, 1, 2, 0.5])], **how)
    for scale in [1 / 3, 0.1, 0.2, 0.6, 1.1]:
        how = {"mode": "nearest", "coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
        add_node(f"nearest-by-{scale:.1f}", "Resize", [floats(1, 1, 1, 30)], [None, np.float32([1, 1, 1, scale])], **how)
    add_node("squeeze-by-no-axes", "Squeeze", [floats(1, 3, 1)], [ints()])
    add_node("grid-on-centres", "GridSample", [floats(1, 1, 3, 3), np.zeros((1, 1, 1, 2), np.float32)], opset=20, align_corners=1)


def recurrent():
    lengths = np.int32([5, 2, 0])
    for operator, gates in [("RNN", 1), ("GRU", 3), ("LSTM", 4)]:
        for direction, count in [("forward", 1), ("reverse", 1), ("bidirectional", 2)]:
            constants = [floats(count, gates * 6, 4), floats(count, gates * 6, 6) / 2, floats(count, gates * 12), lengths, floats(count, 3, 6)]
            more = {"linear_before_reset": count - 1} if operator == "GRU" else {}
            outputs = 3 if operator == "LSTM" else 2
            add_node(f"{operator}-{direction}", operator, [floats(5, 3, 4)], constants, outputs, hidden_size=6, direction=direction, **more)
    # On a GPU, the weights of these do not all fit in registers.
    for operator, gates, size in [("LSTM", 4, 131), ("GRU", 3, 300)]:
        constants = [floats(1, gates * size, 4), floats(1, gates * size, size) / 20]
        more = {"linear_before_reset": 1} if operator == "GRU" else {}
        add_node(f"{operator}-wide", operator, [floats(5, 3, 4)], constants, 2, hidden_size=size, **more)


def quantized():
    a, b = random.integers(0, 256, (9, 2000), np.uint8), random.integers(0, 256, (2000, 40), np.uint8)
    add_node("exact-product", "MatMulInteger", [a], [b, np.array(3, np.uint8), random.integers(0, 9, 40, np.uint8)])
    model = parsed("""(float[N, 64] x, uint8[64, 30] w) => (float[N, 30] y) <uint8 middle = {128}> {
        q, scale, zero = DynamicQuantizeLinear(x) p = MatMulInteger(q, w, zero, middle) f = Cast<to = 1>(p) y = Mul(f, scale) }""")
    add("dynamic-product", model, {"x": floats(9, 64), "w": b[:64, :30].copy()})


def trees(count, prefix, targets):
    """Full trees of depth 3, with every kind of test."""
    modes = ["BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ"]
    nodes = [(tree, node) for tree in range(count) for node in range(15)]
    votes = [(tree, node, target) for tree, node in nodes if node >= 7 for target in targets]
    return {
        "nodes_treeids": [tree for tree, _ in nodes],
        "nodes_nodeids": [node for _, node in nodes],
        "nodes_modes": [str(random.choice(modes)) if node < 7 else "LEAF" for _, node in nodes],
        "nodes_featureids": random.integers(0, 4, len(nodes)).tolist(),
        "nodes_values": random.integers(-1, 2, len(nodes)).astype(float).tolist(),
        "nodes_truenodeids": [2 * node + 1 if node < 7 else 0 for _, node in nodes],
        "nodes_falsenodeids": [2 * node + 2 if node < 7 else 0 for _, node in nodes],
        "nodes_missing_value_tracks_true": random.integers(0, 2, len(nodes)).tolist(),
        f"{prefix}_treeids": [vote[0] for vote in votes],
        f"{prefix}_nodeids": [vote[1] for vote in votes],
        f"{prefix}_ids": [vote[2] for vote in votes],
        f"{prefix}_weights": floats(len(votes)).tolist(),
    }


def classical():
    def add_ml(name, operator, x, outputs=1, **attributes):
        add_node(name, operator, [x], outputs=outputs, domain="ai.onnx.ml", **attributes)

    rows = random.choice(np.float32([-1, 0, 1, 0.5, np.nan]), (150, 4))
    add_ml("regression-trees", "TreeEnsembleRegressor", rows, n_targets=2, base_values=[1.0, -1.0], **trees(11, "target", [0, 1]))
    add_ml("averaged-trees", "TreeEnsembleRegressor", rows, n_targets=1, aggregate_function="AVERAGE", **trees(3, "target", [0]))
    words = ["spam", "häm", "12"]
    add_ml("three-classes", "TreeEnsembleClassifier", rows, 2, classlabels_strings=words, post_transform="SOFTMAX", **trees(9, "class", [0, 1, 2]))
    add_ml("two-classes", "TreeEnsembleClassifier", rows, 2, classlabels_int64s=[0, 1], post_transform="LOGISTIC", base_values=[0.25], **trees(9, "class", [0]))
    x = floats(7, 4)
    add_ml("linear-classifier", "LinearClassifier", x, 2, classlabels_strings=words, coefficients=floats(12).tolist(), intercepts=[1.0, 0.0, -1.0], post_transform="LOGISTIC")
    add_ml("linear-regressor", "LinearRegressor", x, targets=2, coefficients=floats(8).tolist(), intercepts=[1.0, 2.0])
    add_ml("scaler", "Scaler", x, offset=[1.0, 2.0, 3.0, 4.0], scale=[4.0, 3.0, 2.0, 1.0])
    add_ml("imputer", "Imputer", rows, imputed_value_floats=[5.0, 6.0, 7.0, 8.0], replaced_value_float=np.nan)
    for norm in ["L1", "L2", "MAX"]:
        add_ml(f"normalizer-{norm}", "Normalizer", np.abs(x), norm=norm)
    add_ml("zip-map", "ZipMap", np.abs(x[:, :2]), classlabels_strings=sorted(words[:2]))
    add_ml("one-hot-strings", "OneHotEncoder", np.array([["12"], ["new"], ["spam"]], object), cats_strings=words)
    add_ml("one-hot-ints", "OneHotEncoder", ints(7, 3, 9), cats_int64s=[3, 7])


for family in [attention, control, windows, recurrent, quantized, classical]:
    family()

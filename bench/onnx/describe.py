"""Writes FOLDER/ops.txt, with what each model is made of and how its exporter spelled things: describe.py FOLDER"""

import sys
from collections import Counter
from pathlib import Path
from typing import Any, Iterable, Iterator

import onnx
from onnx import helper, numpy_helper

# For each layer: the operators that give it away, and how many steps before and after one of them are shown.
LAYERS = {
    "attention": ({"Softmax", "Attention"}, 9, 5),
    "layer norm or RMS norm": ({"Pow", "LayerNormalization", "RMSNormalization"}, 2, 7),
    "GELU": ({"Erf", "Tanh", "Gelu"}, 6, 3),
    "quantized product": ({"MatMulInteger"}, 1, 3),
}
PRODUCTS = {"MatMul", "MatMulInteger", "Gemm", "Conv"}


def all_nodes(nodes: Iterable[onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    for node in nodes:
        yield node
        for attribute in node.attribute:
            for graph in [attribute.g, *attribute.graphs]:
                yield from all_nodes(graph.node)


def show(value: Any) -> str:
    if isinstance(value, onnx.TensorProto):
        small = value.ByteSize() < 200 and value.data_location != onnx.TensorProto.EXTERNAL
        kind = onnx.TensorProto.DataType.Name(value.data_type).lower()
        return f"{kind}{list(value.dims)}" + (f"={numpy_helper.to_array(value).tolist()}" if small else "")
    if isinstance(value, list) and len(value) > 8:
        return f"({len(value)} values)"
    return "(a graph)" if isinstance(value, onnx.GraphProto) else str(value)


def show_attributes(node: onnx.NodeProto) -> str:
    return " ".join(f"{each.name}={show(helper.get_attribute_value(each))}" for each in node.attribute)


def show_type(kind: onnx.TypeProto) -> str:
    if not kind.HasField("tensor_type"):
        return " ".join(str(kind).split())
    shape = [size.dim_param or size.dim_value or "?" for size in kind.tensor_type.shape.dim]
    return f"{onnx.TensorProto.DataType.Name(kind.tensor_type.elem_type).lower()}{shape}"


def spellings(graph: onnx.GraphProto) -> Iterator[str]:
    """The nodes around the first instance of each layer, as far as the products with weights."""
    constants = {tensor.name: show(tensor) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "Constant":
            constants[node.output[0]] = show(helper.get_attribute_value(node.attribute[0]))
    nodes = [node for node in graph.node if node.op_type != "Constant"]
    makers = {name: i for i, node in enumerate(nodes) for name in node.output}
    numbers = {name: f"%{i}" for i, name in enumerate(makers)}

    def ends_layer(i: int) -> bool:
        return nodes[i].op_type in PRODUCTS and nodes[i].input[1] in constants

    for layer, (signs, before, after) in LAYERS.items():
        start = next((i for i, node in enumerate(nodes) if node.op_type in signs), None)
        if start is None:
            continue
        earlier, later = {start}, {start}
        for _ in range(before):
            going_on = [i for i in earlier if i == start or not (ends_layer(i) or nodes[i].op_type == "Shape")]
            earlier |= {makers[name] for i in going_on for name in nodes[i].input if name in makers}
        for _ in range(after):
            made = {name for i in later if i == start or not ends_layer(i) for name in nodes[i].output}
            later |= {i for i, node in enumerate(nodes) if made.intersection(node.input)}
        yield f"  {layer}:"
        for node in (nodes[i] for i in sorted(earlier | later)):
            inputs = ", ".join(constants.get(name) or numbers.get(name, name) for name in node.input)
            outputs = ", ".join(numbers[name] for name in node.output)
            yield f"    {outputs} = {node.op_type}({inputs}) {show_attributes(node)}".rstrip()


def describe(path: Path) -> Iterator[str]:
    model = onnx.load(path, load_external_data=False)
    opsets = ", ".join(f"{opset.domain or 'ai.onnx'} {opset.version}" for opset in model.opset_import)
    yield f"== {path.parent.name}: {opsets}; IR {model.ir_version}; {model.producer_name} {model.producer_version}"
    for role, values in ("input", model.graph.input), ("output", model.graph.output):
        yield from (f"  {role} {value.name}: {show_type(value.type)}" for value in values)
    nodes = list(all_nodes([*model.graph.node, *(node for function in model.functions for node in function.node)]))
    counts = Counter(node.op_type for node in nodes)
    yield "  operators: " + ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))
    yield from (f"  {node.op_type}: {show_attributes(node)}" for node in nodes if node.domain == "ai.onnx.ml")
    if counts.keys() & {"Erf", "Gelu", "Pow", "LayerNormalization", "RMSNormalization"}:
        yield from spellings(model.graph)
    yield ""


def describe_all(root: Path) -> None:
    lines = [line for path in sorted(root.glob("*/model.onnx")) for line in describe(path)]
    (root / "ops.txt").write_text("\n".join(lines))


if __name__ == "__main__":
    describe_all(Path(sys.argv[1]))

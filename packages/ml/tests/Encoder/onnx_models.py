"""Writes small ONNX models of a made-up architecture, each with onnxruntime's answers for one text at a time."""

import json
import string
import sys
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import onnxruntime
from onnx.numpy_helper import from_array
from safetensors.numpy import save_file

WIDTH, POSITIONS = 6, 20
TOKENS = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", *string.ascii_lowercase]
QUERY = "w h y"
TEXTS = ["c a b", "", " ".join(string.ascii_lowercase), "z", "d o g"]
ALL_INPUTS = ["input_ids", "attention_mask", "token_type_ids", "position_ids"]

chance = np.random.default_rng(1)


def random(*shape):
    return chance.normal(0, 0.5, shape).astype(np.float32)


def build(inputs, outputs, labels=1, declared="int64[texts, tokens]"):
    """Every token sees the sum of its text's tokens, so padding that is not masked changes all of them."""
    places = "Gather(positions, position_ids)" if "position_ids" in inputs else "Identity(zero)"
    kinds = "Gather(types, token_type_ids)" if "token_type_ids" in inputs else "Identity(zero)"
    mask = "attention_mask" if "attention_mask" in inputs else "ones"
    model = onnx.parser.parse_model(f"""
        <ir_version: 9, opset_import: ["": 17]>
        encoder ({", ".join(f"{declared} {name}" for name in inputs)}) => ({outputs})
        <float zero = {{0}}, int64[1, 1] ones = {{1}}, int64[1] one = {{1}}, int64[1] two = {{2}}, int64 first = {{0}}>
        {{
            word = Gather(words, input_ids)
            place = {places}
            kind = {kinds}
            x = Sum(word, place, kind)
            is_text = Cast<to = 1>({mask})
            counts = Unsqueeze(is_text, two)
            visible = Mul(x, counts)
            context = ReduceSum(visible, one)
            mixed = Add(x, context)
            last_hidden_state = Sin(mixed)
            sentence_embedding = Gather<axis = 1>(last_hidden_state, first)
            logits = MatMul(sentence_embedding, head)
        }}""")
    shapes = dict(words=(len(TOKENS), WIDTH), positions=(POSITIONS, WIDTH), types=(2, WIDTH), head=(WIDTH, labels))
    model.graph.initializer.extend(from_array(random(*shape), name) for name, shape in shapes.items())
    return model


def run(model, text, query=None):
    first = ["[CLS]"] if query is None else ["[CLS]", *query.split(), "[SEP]"]
    ids = [TOKENS.index(token) for token in [*first, *text.split()[: POSITIONS - len(first) - 1], "[SEP]"]]
    places = np.arange(len(ids))
    values = dict(zip(ALL_INPUTS, [ids, places >= 0, (places >= len(first)) & (query is not None), places]))
    session = onnxruntime.InferenceSession(model.SerializeToString())
    types = {"tensor(int64)": np.int64, "tensor(int32)": np.int32}
    return session.run(None, {x.name: np.array([values[x.name]], types[x.type]) for x in session.get_inputs()})[-1][0]


def write(folder, model, files, file="model.onnx", **saving):
    files = {"config": dict(model_type="made-up", max_position_embeddings=POSITIONS)} | files
    files["answers"] = dict(texts=TEXTS, query=QUERY, **files.get("answers", {}))
    for name, contents in files.items():
        path = folder / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(contents, default=np.ndarray.tolist))
    (folder / "vocab.txt").write_text("\n".join(TOKENS) + "\n")
    (folder / file).parent.mkdir(exist_ok=True)
    onnx.save(model, str(folder / file), **saving)


def write_with_modules(folder, model):
    """A prompt, the greatest value of each column, and a dense layer."""
    weight = random(4, WIDTH)
    paths = {"Transformer": "", "Pooling": "1_Pooling", "Dense": "2_Dense"}
    files = {
        "modules": [dict(path=path, type=f"sentence_transformers.models.{kind}") for kind, path in paths.items()],
        "config_sentence_transformers": dict(prompts=dict(document="d ")),
        "1_Pooling/config": dict(pooling_mode="max"),
        "2_Dense/config": dict(bias=False),
        "answers": dict(vectors=[np.tanh(weight @ run(model, f"d {text}").max(0)) for text in TEXTS]),
    }
    write(folder, model, files)
    save_file({"linear.weight": weight}, folder / "2_Dense/model.safetensors")


def main(root):
    onnxruntime.set_default_logger_severity(3)
    hidden, pooled = f"float[texts, tokens, {WIDTH}] last_hidden_state", f"float[texts, {WIDTH}] sentence_embedding"
    logits = "float[texts, labels] logits"

    def write_embedder(name, model, files={}, **saving):
        means = [run(model, text).reshape(-1, WIDTH).mean(0) for text in TEXTS]
        write(root / name, model, files | {"answers": dict(vectors=means)}, **saving)

    write_embedder("all-inputs", build(ALL_INPUTS, hidden), file="onnx/model.onnx")
    write_embedder("no-mask", build(["input_ids"], hidden, declared="int32[texts, tokens]"))
    write_embedder("pooled", build(ALL_INPUTS, f"{hidden}, {pooled}"))
    bert = dict(model_type="bert", max_position_embeddings=POSITIONS)
    write_embedder("no-safetensors", build(ALL_INPUTS[:3], hidden), {"config": bert})
    apart = dict(save_as_external_data=True, all_tensors_to_one_file=False, size_threshold=100)
    write_embedder("external", build(ALL_INPUTS, hidden), file="onnx/model.onnx", **apart)
    write_with_modules(root / "modules", build(ALL_INPUTS[:2], f"{pooled}, {hidden}"))

    model = build(ALL_INPUTS, logits)
    write(root / "reranker", model, {"answers": dict(logits=[run(model, text, QUERY) for text in TEXTS])})
    model = build(ALL_INPUTS[:2], logits, labels=3)
    write(root / "classifier", model, {"answers": dict(logits=[run(model, text) for text in TEXTS])})

    write(root / "fixed", build(ALL_INPUTS, hidden, declared="int64[1, 8]"), {})
    write(root / "other-input", build(["input_ids", "task_id"], hidden), {})
    model = build(ALL_INPUTS, hidden)
    model.graph.node[-3].op_type = "Wobble"
    write(root / "other-operator", model, {})


main(Path(sys.argv[1]))

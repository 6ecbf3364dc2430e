"""Writes tiny models with random weights in the publishers' formats, and computes their results in doubles."""

import json
import math
import string
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

sys.path.insert(0, str(Path(__file__).parent.parent / "layers"))
import formulas as nn  # noqa: E402

chance = np.random.default_rng(1)


def layer(name, *shape, outputs=0):
    """A weight of this shape and its bias. With one axis it is a normalisation's."""
    inputs = math.prod(shape) / shape[outputs]
    weight = chance.uniform(0.5, 1.5, shape) if len(shape) == 1 else chance.normal(0, inputs**-0.5, shape)
    return {f"{name}.weight": weight, f"{name}.bias": chance.normal(0, 0.1, shape[outputs])}


def write(folder, weights, **files):
    Path(folder).mkdir(exist_ok=True)
    stored = {name: array.astype(np.float32) if array.dtype == float else array for name, array in weights.items()}
    save_file(stored, f"{folder}/model.safetensors")
    for name, value in files.items():
        Path(f"{folder}/{name}.json").write_text(json.dumps(value))


def read(folder):
    weights = {name: array.astype(float) for name, array in load_file(f"{folder}/model.safetensors").items()}
    return weights, lambda name: (weights[f"{name}.weight"], weights[f"{name}.bias"])


def causal_attention(q, k, v, heads):
    parts = zip(*(np.split(array, heads, axis=1) for array in (q, k, v)))
    return np.hstack([nn.attention(*head, causal=True) for head in parts])


def write_bert(folder):
    """A model for the search example. The tests of packages/ml check what BERT computes."""
    letters = string.ascii_lowercase
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters), *string.punctuation]
    tables = dict(word=len(pieces), position=64, token_type=2)
    w = {f"embeddings.{name}_embeddings.weight": chance.normal(size=(rows, 24)) for name, rows in tables.items()}
    w |= layer("embeddings.LayerNorm", 24) | {"embeddings.position_ids": np.arange(64)[None]}
    for name in "encoder.layer.0", "encoder.layer.1":
        for part in "self.query", "self.key", "self.value", "output.dense":
            w |= layer(f"{name}.attention.{part}", 24, 24)
        w |= layer(f"{name}.intermediate.dense", 40, 24) | layer(f"{name}.output.dense", 24, 40)
        w |= layer(f"{name}.attention.output.LayerNorm", 24) | layer(f"{name}.output.LayerNorm", 24)
    config = dict(model_type="bert", hidden_act="gelu", num_hidden_layers=2, num_attention_heads=3, layer_norm_eps=0.01)
    write(folder, w, config=config, sentence_bert_config={"max_seq_length": 48}, tokenizer_config={})
    Path(f"{folder}/vocab.txt").write_text("\n".join(pieces) + "\n")


def write_gpt2(folder, end):
    """The vocabulary is the 256 bytes, then "Ġt", "he", "Ġthe" and the end of a text."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    spare = iter(range(256, 512))
    pieces = [chr(byte if byte in printable else next(spare)) for byte in range(256)]
    pieces += ["Ġt", "he", "Ġthe", "<|endoftext|>"]
    chance.bit_generator.state = np.random.default_rng(2).bit_generator.state
    w = {"wte.weight": chance.normal(0, 0.3, (260, 24)), "wpe.weight": chance.normal(size=(40, 24))} | layer("ln_f", 24)
    shapes = {"attn.c_attn": (24, 72), "attn.c_proj": (24, 24), "mlp.c_fc": (24, 40), "mlp.c_proj": (40, 24)}
    for name in "h.0", "h.1":
        w |= layer(f"{name}.ln_1", 24) | layer(f"{name}.ln_2", 24)
        for part, shape in shapes.items():
            w |= layer(f"{name}.{part}", *shape, outputs=1)
    config = dict(model_type="gpt2", n_layer=2, n_head=3, n_positions=40, layer_norm_epsilon=0.01)
    config |= dict(bos_token_id=259, eos_token_id=end)
    vocabulary = {piece: place for place, piece in enumerate(pieces)}
    byte_level = dict(type="ByteLevel", add_prefix_space=False, trim_offsets=True)
    model = dict(type="BPE", vocab=vocabulary, merges=["Ġ t", "h e", "Ġt he"])
    tokenizer = dict(version="1.0", added_tokens=[], pre_tokenizer=byte_level, decoder=byte_level, model=model)
    write(folder, {f"transformer.{name}": array for name, array in w.items()}, config=config, tokenizer=tokenizer)


def gpt2(folder, prompt, count):
    """The greedy tokens, and the logits that chose each. There is no cache: each step reads the whole text."""
    w, pair = read(folder)

    def dense(x, name):
        return x @ w[f"{name}.weight"] + w[f"{name}.bias"]

    ids, logits = list(prompt), []
    for _ in range(count):
        x = w["transformer.wte.weight"][ids] + w["transformer.wpe.weight"][: len(ids)]
        for name in "transformer.h.0", "transformer.h.1":
            q, k, v = np.split(dense(nn.layerNorm(x, *pair(f"{name}.ln_1"), 0.01), f"{name}.attn.c_attn"), 3, axis=1)
            x = x + dense(causal_attention(q, k, v, 3), f"{name}.attn.c_proj")
            hidden = nn.gelu(dense(nn.layerNorm(x, *pair(f"{name}.ln_2"), 0.01), f"{name}.mlp.c_fc"), "tanh")
            x = x + dense(hidden, f"{name}.mlp.c_proj")
        logits.append(w["transformer.wte.weight"] @ nn.layerNorm(x[-1], *pair("transformer.ln_f"), 0.01))
        ids.append(int(logits[-1].argmax()))
    return ids[len(prompt) :], logits


MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
BLOCKS = [(f"layer{stage}.{i}", 2 if stage > 1 and i == 0 else 1) for stage in (1, 2, 3, 4) for i in (0, 1)]


def write_resnet(folder):
    def convolution(name, norm, inputs, side):
        return layer(norm, 6) | {
            f"{name}.weight": layer(name, 6, inputs, side, side)[f"{name}.weight"],
            f"{norm}.running_mean": chance.normal(0, 0.1, 6),
            f"{norm}.running_var": chance.uniform(0.5, 1.5, 6),
            f"{norm}.num_batches_tracked": np.array(7),
        }

    w = convolution("conv1", "bn1", 3, 7) | layer("fc", 10, 6)
    for name, stride in BLOCKS:
        w |= convolution(f"{name}.conv1", f"{name}.bn1", 6, 3) | convolution(f"{name}.conv2", f"{name}.bn2", 6, 3)
        if stride == 2:
            w |= convolution(f"{name}.downsample.0", f"{name}.downsample.1", 6, 1)
    settings = dict(input_size=[3, 64, 64], interpolation="bicubic", crop_pct=0.95, mean=MEAN, std=STD)
    labels = {label: f"thing {label}" for label in range(10)}
    write(folder, w, config=dict(architecture="resnet18", pretrained_cfg=settings, id2label=labels))


def resnet(folder, pixels_path):
    """The network's input and the probabilities, for pixels of 100 x 150 x 3."""
    w, pair = read(folder)

    def windows(x, side, stride, padding=0.0):
        padded = np.pad(x, [(0, 0)] + [(side // 2, side // 2)] * 2, constant_values=padding)
        return np.lib.stride_tricks.sliding_window_view(padded, (side, side), (1, 2))[:, ::stride, ::stride]

    def convolve(x, name, norm, stride):
        filters = w[f"{name}.weight"]
        x = np.einsum("chwij,ocij->ohw", windows(x, filters.shape[2], stride), filters)
        return nn.batchNorm(x[None], w[f"{norm}.running_mean"], w[f"{norm}.running_var"], *pair(norm))[0]

    scaled = nn.interpolate(np.load(pixels_path).transpose(2, 0, 1)[None].astype(float), [67, 100], "bicubic", True)
    prepared = ((scaled[0, :, 2:66, 18:82].clip(0, 255).T / 255 - MEAN) / STD).T
    x = windows(nn.relu(convolve(prepared, "conv1", "bn1", 2)), 3, 2, -np.inf).max((3, 4))
    for name, stride in BLOCKS:
        y = convolve(nn.relu(convolve(x, f"{name}.conv1", f"{name}.bn1", stride)), f"{name}.conv2", f"{name}.bn2", 1)
        x = nn.relu(y + (x if stride == 1 else convolve(x, f"{name}.downsample.0", f"{name}.downsample.1", 2)))
    return prepared, nn.softmax(nn.linear(x.mean((1, 2)), *pair("fc")))

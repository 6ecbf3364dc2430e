"""Writes each model of models.json into a folder, with random weights and the logits that NumPy computes for them.

Usage: reference.py FOLDER
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file

Config = dict[str, Any]
Weights = dict[str, np.ndarray]

SIZES = {
    "vocab_size": 260,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 1024,
}
# Longer than the piece of a prompt that is read at once.
LONG_TEXT = 530


def head_depth(config: Config) -> int:
    shared_out = config["hidden_size"] // config["num_attention_heads"]
    return config.get("head_dim", 128 if config["model_type"] == "qwen3" else shared_out)


def random_weights(config: Config, random: np.random.Generator) -> Weights:
    weights = {}

    def add_linear(name: str, outputs: int, inputs: int, bias: bool = False) -> None:
        weights[f"{name}.weight"] = random.normal(0, inputs**-0.5, (outputs, inputs))
        if bias:
            weights[f"{name}.bias"] = random.normal(0, 0.3, outputs)

    def add_norm(name: str, size: int) -> None:
        weights[f"{name}.weight"] = random.uniform(0.5, 1.5, size)

    width, inner, depth = config["hidden_size"], config["intermediate_size"], head_depth(config)
    heads = config["num_attention_heads"]
    key_heads = config["num_key_value_heads"] or heads
    output_bias = config.get("attention_bias", False)
    input_bias = output_bias or config["model_type"] == "qwen2"
    mlp_bias = config.get("mlp_bias", False)

    add_linear("model.embed_tokens", config["vocab_size"], width)
    add_norm("model.norm", width)
    if not config.get("tie_word_embeddings"):
        add_linear("lm_head", config["vocab_size"], width)
    for layer in range(config["num_hidden_layers"]):
        name = f"model.layers.{layer}"
        add_norm(f"{name}.input_layernorm", width)
        add_norm(f"{name}.post_attention_layernorm", width)
        add_linear(f"{name}.self_attn.q_proj", heads * depth, width, input_bias)
        add_linear(f"{name}.self_attn.k_proj", key_heads * depth, width, input_bias)
        add_linear(f"{name}.self_attn.v_proj", key_heads * depth, width, input_bias)
        add_linear(f"{name}.self_attn.o_proj", width, heads * depth, output_bias)
        add_linear(f"{name}.mlp.gate_proj", inner, width, mlp_bias)
        add_linear(f"{name}.mlp.up_proj", inner, width, mlp_bias)
        add_linear(f"{name}.mlp.down_proj", width, inner, mlp_bias)
        if config["model_type"] == "qwen3":
            add_norm(f"{name}.self_attn.q_norm", depth)
            add_norm(f"{name}.self_attn.k_norm", depth)
    return {name: array.astype(np.float16) for name, array in weights.items()}


def rotations(config: Config, tokens: int) -> np.ndarray:
    """The complex factor of each position and pair."""
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    kind = rope.get("rope_type", rope.get("type"))
    theta = rope.get("rope_theta", config.get("rope_theta", 10000.0))
    factor, trained = rope.get("factor", 1.0), rope.get("original_max_position_embeddings")
    depth = head_depth(config)
    pairs = np.arange(depth // 2)
    speeds = theta ** (-2 * pairs / depth)
    length = 1.0
    if kind == "linear":
        speeds /= factor
    elif kind == "llama3":
        turns = trained * speeds / math.tau
        speeds *= np.interp(turns, [rope["low_freq_factor"], rope["high_freq_factor"]], [1 / factor, 1])
    elif kind == "yarn":
        betas = rope.get("beta_fast", 32), rope.get("beta_slow", 1)
        low, high = (depth / 2 * math.log(trained / (beta * math.tau), theta) for beta in betas)
        if rope.get("truncate", True):
            low, high = math.floor(low), math.ceil(high)
        speeds *= np.interp(pairs, [max(low, 0), min(high, depth - 1)], [1, 1 / factor])
        growth = math.log(factor) / 10
        length = (1 + growth * rope.get("mscale", 1)) / (1 + growth * rope.get("mscale_all_dim", 0))
    return length * np.exp(1j * np.outer(np.arange(tokens), speeds))


def window(config: Config, layer: int) -> float:
    if "layer_types" in config:
        slides = config["layer_types"][layer] == "sliding_attention"
    elif config["model_type"] == "mistral":
        slides = config["sliding_window"] is not None
    else:
        slides = config.get("use_sliding_window") and layer >= config["max_window_layers"]
    return config["sliding_window"] if slides else math.inf


def activate(x: np.ndarray, name: str) -> np.ndarray:
    if name == "relu":
        return np.maximum(x, 0)
    if name == "gelu":
        return x / 2 * (1 + np.vectorize(math.erf)(x / math.sqrt(2)))
    if name == "gelu_pytorch_tanh":
        return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    return x / (1 + np.exp(-x))


def logits(config: Config, weights: Weights, ids: np.ndarray) -> np.ndarray:
    """The logits after each token, in doubles and with no cache."""
    tokens, depth, heads = len(ids), head_depth(config), config["num_attention_heads"]
    factors = rotations(config, tokens)
    distances = np.subtract.outer(np.arange(tokens), np.arange(tokens))

    def linear(x: np.ndarray, name: str) -> np.ndarray:
        return x @ weights[f"{name}.weight"].T + weights.get(f"{name}.bias", 0)

    def norm(x: np.ndarray, name: str) -> np.ndarray:
        mean_square = np.mean(x**2, axis=-1, keepdims=True)
        return x / np.sqrt(mean_square + config.get("rms_norm_eps", 1e-6)) * weights[f"{name}.weight"]

    def by_head(x: np.ndarray, name: str) -> np.ndarray:
        y = linear(x, f"{name}_proj").reshape(tokens, -1, depth).swapaxes(0, 1)
        if f"{name}_norm.weight" in weights:
            y = norm(y, f"{name}_norm")
        return np.repeat(y, heads // len(y), axis=0)

    def rotate(x: np.ndarray) -> np.ndarray:
        turned = (x[..., : depth // 2] + 1j * x[..., depth // 2 :]) * factors
        return np.concatenate([turned.real, turned.imag], axis=-1)

    x = weights["model.embed_tokens.weight"][ids].astype(np.float64)
    for layer in range(config["num_hidden_layers"]):
        name = f"model.layers.{layer}"
        y = norm(x, f"{name}.input_layernorm")
        queries, keys, values = (by_head(y, f"{name}.self_attn.{part}") for part in "qkv")
        shares = np.exp(rotate(queries) @ rotate(keys).swapaxes(1, 2) / math.sqrt(depth))
        shares *= (distances >= 0) & (distances < window(config, layer))
        mixed = shares @ values / shares.sum(axis=-1, keepdims=True)
        x = x + linear(mixed.swapaxes(0, 1).reshape(tokens, -1), f"{name}.self_attn.o_proj")

        y = norm(x, f"{name}.post_attention_layernorm")
        gate = activate(linear(y, f"{name}.mlp.gate_proj"), config.get("hidden_act", "silu"))
        x = x + linear(gate * linear(y, f"{name}.mlp.up_proj"), f"{name}.mlp.down_proj")
    return linear(norm(x, "model.norm"), "model.embed_tokens" if config.get("tie_word_embeddings") else "lm_head")


def main(root: Path) -> None:
    models = json.loads(Path(__file__).with_name("models.json").read_text())
    for name, settings in models.items():
        config = SIZES | settings
        random = np.random.default_rng(1)
        weights = random_weights(config, random)
        ids = random.integers(config["vocab_size"], size=LONG_TEXT if name in ("llama", "mistral") else 24)

        folder = root / name
        folder.mkdir(parents=True)
        (folder / "config.json").write_text(json.dumps(config))
        save_file(weights, folder / "model.safetensors")
        save_file({"ids": ids, "logits": logits(config, weights, ids)}, folder / "expected.safetensors")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

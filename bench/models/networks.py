"""Random weights in the real models' shapes and names, and the models in plain torch.nn.functional."""

import math

import torch
import torch.nn.functional as F

Weights = dict[str, torch.Tensor]

BERT: dict = dict(
    model_type="bert", hidden_act="gelu", num_hidden_layers=6, num_attention_heads=12, layer_norm_eps=1e-12
)
RESNET: dict = dict(architecture="resnet18")
# No token ends the text, so both sides make as many.
GPT2: dict = dict(model_type="gpt2", n_layer=6, n_head=12, n_positions=1024, layer_norm_epsilon=1e-5, eos_token_id=-1)


def dense(name: str, outputs: int, inputs: int, transposed: bool = False) -> Weights:
    shape = (inputs, outputs) if transposed else (outputs, inputs)
    return {f"{name}.weight": torch.randn(shape) / math.sqrt(inputs), f"{name}.bias": torch.randn(outputs) / 10}


def norm(name: str, width: int) -> Weights:
    return {f"{name}.weight": torch.rand(width) + 0.5, f"{name}.bias": torch.randn(width) / 10}


def bert_weights() -> Weights:
    tables = dict(word=30522, position=512, token_type=2)
    w = {f"embeddings.{name}_embeddings.weight": torch.randn(rows, 384) for name, rows in tables.items()}
    w |= norm("embeddings.LayerNorm", 384)
    for i in range(BERT["num_hidden_layers"]):
        layer = f"encoder.layer.{i}"
        for part in "self.query", "self.key", "self.value", "output.dense":
            w |= dense(f"{layer}.attention.{part}", 384, 384)
        w |= dense(f"{layer}.intermediate.dense", 1536, 384) | dense(f"{layer}.output.dense", 384, 1536)
        w |= norm(f"{layer}.attention.output.LayerNorm", 384) | norm(f"{layer}.output.LayerNorm", 384)
    return w


def bert(w: Weights, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    def linear(x: torch.Tensor, name: str) -> torch.Tensor:
        return F.linear(x, w[f"{name}.weight"], w[f"{name}.bias"])

    def normed(x: torch.Tensor, name: str) -> torch.Tensor:
        return F.layer_norm(x, [384], w[f"{name}.LayerNorm.weight"], w[f"{name}.LayerNorm.bias"], 1e-12)

    x = F.embedding(ids, w["embeddings.word_embeddings.weight"]) + w["embeddings.token_type_embeddings.weight"][0]
    x = normed(x + w["embeddings.position_embeddings.weight"][: ids.shape[1]], "embeddings")
    for i in range(BERT["num_hidden_layers"]):
        layer = f"encoder.layer.{i}"
        q, k, v = (
            linear(x, f"{layer}.attention.self.{part}").view(*ids.shape, 12, 32).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        mixed = F.scaled_dot_product_attention(q, k, v, mask[:, None, None]).transpose(1, 2).reshape(x.shape)
        x = normed(x + linear(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        hidden = F.gelu(linear(x, f"{layer}.intermediate.dense"))
        x = normed(x + linear(hidden, f"{layer}.output.dense"), f"{layer}.output")
    return F.normalize((x * mask[..., None]).sum(1, dtype=torch.float32))


def resnet_weights() -> Weights:
    def convolution(name: str, norm_name: str, outputs: int, inputs: int, side: int) -> Weights:
        return norm(norm_name, outputs) | {
            f"{name}.weight": torch.randn(outputs, inputs, side, side) / math.sqrt(inputs) / side,
            f"{norm_name}.running_mean": torch.randn(outputs) / 10,
            f"{norm_name}.running_var": torch.rand(outputs) + 0.5,
        }

    w, inputs = convolution("conv1", "bn1", 64, 3, 7) | dense("fc", 1000, 512), 64
    for stage, outputs in enumerate([64, 128, 256, 512], 1):
        for name in f"layer{stage}.0", f"layer{stage}.1":
            w |= convolution(f"{name}.conv1", f"{name}.bn1", outputs, inputs, 3)
            w |= convolution(f"{name}.conv2", f"{name}.bn2", outputs, outputs, 3)
            if inputs != outputs:
                w |= convolution(f"{name}.downsample.0", f"{name}.downsample.1", outputs, inputs, 1)
            inputs = outputs
    return w


def resnet(w: Weights, x: torch.Tensor) -> torch.Tensor:
    def convolve(x: torch.Tensor, name: str, norm_name: str, stride: int) -> torch.Tensor:
        mean, var, gain, bias = (w[f"{norm_name}.{part}"] for part in ("running_mean", "running_var", "weight", "bias"))
        filters = w[f"{name}.weight"]
        return F.batch_norm(F.conv2d(x, filters, None, stride, filters.shape[2] // 2), mean, var, gain, bias)

    x = F.max_pool2d(F.relu(convolve(x, "conv1", "bn1", 2)), 3, 2, 1)
    for name in (f"layer{stage}.{i}" for stage in (1, 2, 3, 4) for i in (0, 1)):
        stride = 2 if f"{name}.downsample.0.weight" in w else 1
        y = convolve(F.relu(convolve(x, f"{name}.conv1", f"{name}.bn1", stride)), f"{name}.conv2", f"{name}.bn2", 1)
        x = F.relu(y + (x if stride == 1 else convolve(x, f"{name}.downsample.0", f"{name}.downsample.1", 2)))
    return F.linear(x.mean((2, 3)), w["fc.weight"], w["fc.bias"])


def gpt2_weights() -> Weights:
    w = {"wte.weight": torch.randn(50257, 768) / 20, "wpe.weight": torch.randn(1024, 768)} | norm("ln_f", 768)
    for i in range(GPT2["n_layer"]):
        w |= norm(f"h.{i}.ln_1", 768) | norm(f"h.{i}.ln_2", 768)
        w |= dense(f"h.{i}.attn.c_attn", 2304, 768, True) | dense(f"h.{i}.attn.c_proj", 768, 768, True)
        w |= dense(f"h.{i}.mlp.c_fc", 3072, 768, True) | dense(f"h.{i}.mlp.c_proj", 768, 3072, True)
    return w


def gpt2(w: Weights, prompt: torch.Tensor, count: int) -> torch.Tensor:
    """Greedy, with a key-value cache. Each token comes to the host, as it must for a text that is streamed."""

    def linear(x: torch.Tensor, name: str) -> torch.Tensor:
        return torch.addmm(w[f"{name}.bias"], x, w[f"{name}.weight"])

    def normed(x: torch.Tensor, name: str) -> torch.Tensor:
        return F.layer_norm(x, [768], w[f"{name}.weight"], w[f"{name}.bias"])

    cache: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}
    ids, start, tokens = prompt, 0, []
    for _ in range(count):
        x = F.embedding(ids, w["wte.weight"]) + w["wpe.weight"][start : start + len(ids)]
        for i in range(GPT2["n_layer"]):
            together = linear(normed(x, f"h.{i}.ln_1"), f"h.{i}.attn.c_attn")
            q, k, v = together.view(1, -1, 3, 12, 64).permute(2, 0, 3, 1, 4)
            if start:
                k, v = torch.cat([cache[i][0], k], 2), torch.cat([cache[i][1], v], 2)
            cache[i] = k, v
            mixed = F.scaled_dot_product_attention(q, k, v, is_causal=start == 0)
            x = x + linear(mixed.transpose(1, 2).reshape(x.shape), f"h.{i}.attn.c_proj")
            hidden = F.gelu(linear(normed(x, f"h.{i}.ln_2"), f"h.{i}.mlp.c_fc"), approximate="tanh")
            x = x + linear(hidden, f"h.{i}.mlp.c_proj")
        start += len(ids)
        ids = F.linear(normed(x[-1:], "ln_f"), w["wte.weight"]).argmax(1)
        tokens.append(ids.item())
    return torch.tensor(tokens)

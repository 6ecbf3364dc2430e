"""The twins of training.php."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor
from twins import Results, twin

Weights = dict[str, Tensor]


def training_step(loss: Callable[[Weights], Tensor], weights: Weights) -> Results:
    watched = {name: weights[name].detach().requires_grad_() for name in sorted(weights)}
    with torch.enable_grad():
        value = loss(watched)
    gradients = torch.autograd.grad(value, list(watched.values()))
    old = [weights[name] for name in watched]
    # PyTorch's optimizers update all weights at once in the same way.
    momenta = torch._foreach_add(gradients, old, alpha=0.9)
    return [value.detach(), *torch._foreach_add(old, momenta, alpha=-0.1)]


def dense(x: Tensor, weights: Weights, name: str) -> Tensor:
    return F.linear(x, weights[name], weights[f"{name}Bias"])


@twin(1e-3)
def train_mlp(x: Tensor, labels: Tensor, **weights: Tensor) -> Results:
    def loss(w: Weights) -> Tensor:
        hidden = dense(dense(x, w, "first").relu(), w, "second").relu()
        return F.cross_entropy(dense(hidden, w, "out"), labels)

    return training_step(loss, weights)


@twin(1e-3)
def train_convnet(x: Tensor, labels: Tensor, **weights: Tensor) -> Results:
    def loss(w: Weights) -> Tensor:
        h = x
        for name in ["first", "second"]:
            h = F.max_pool2d(F.conv2d(h, w[name], w[f"{name}Bias"], padding=1).relu(), 2)
        return F.cross_entropy(dense(h.flatten(1), w, "out"), labels)

    return training_step(loss, weights)


@twin(1e-3)
def train_transformer(tokens: Tensor, **weights: Tensor) -> Results:
    def loss(w: Weights) -> Tensor:
        x = F.embedding(tokens[:, :-1], w["embedding"])
        batch, length, width = x.shape
        for layer in [0, 1]:
            qkv = dense(F.layer_norm(x, [width]), w, f"qkv{layer}").view(batch, length, 3, -1, 32)
            q, k, v = qkv.permute(2, 0, 3, 1, 4)
            attended = F.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2).reshape(x.shape)
            x = x + dense(attended, w, f"mix{layer}")
            x = x + dense(F.gelu(dense(F.layer_norm(x, [width]), w, f"up{layer}")), w, f"down{layer}")
        logits = dense(F.layer_norm(x, [width]), w, "out").flatten(0, 1)
        return F.cross_entropy(logits, tokens[:, 1:].flatten())

    return training_step(loss, weights)

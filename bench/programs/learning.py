"""The twins of learning.php."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor
from twins import Results, twin


def rotary(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    first, second = x.chunk(2, -1)
    return torch.cat([first * cos - second * sin, second * cos + first * sin], -1)


# BFloat16 has eight bits, and the two sides round at different steps.
@twin(3e-2)
def llama_prompt(x: Tensor, cos: Tensor, sin: Tensor, **w: Tensor) -> Results:
    tokens, width = x.shape

    def heads(a: Tensor) -> Tensor:
        # The fast attention kernels need an axis for the batch.
        return a.view(1, tokens, -1, 128).transpose(1, 2)

    h = F.rms_norm(x, [width], w["norm1"], 1e-5)
    q = rotary(heads(F.linear(h, w["query"])), cos, sin)
    k = rotary(heads(F.linear(h, w["key"])), cos, sin)
    v = heads(F.linear(h, w["value"]))
    attended = F.scaled_dot_product_attention(q, k, v, is_causal=True, enable_gqa=True)
    x = x + F.linear(attended.transpose(1, 2).reshape(tokens, -1), w["out"])
    h = F.rms_norm(x, [width], w["norm2"], 1e-5)
    return [x + F.linear(F.silu(F.linear(h, w["gate"])) * F.linear(h, w["up"]), w["down"])]


def descent_step(x: Tensor, y: Tensor, weights: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    errors = torch.sigmoid(x @ weights + bias) - y
    return weights - 0.5 * (x.T @ errors) / len(x), bias - 0.5 * errors.mean()


@twin(1e-10, step=descent_step)
def logistic_regression(step: Callable, x: Tensor, y: Tensor) -> Results:
    weights, bias = x.new_zeros(x.shape[1]), x.new_zeros(())
    for _ in range(25):
        weights, bias = step(x, y, weights, bias)
    return [weights, bias]


def adam_step(x: Tensor, y: Tensor, weights: Results, means: Results, squares: Results, rate: Tensor) -> None:
    hidden = F.linear(x, weights[0]).tanh()
    errors = (F.linear(hidden, weights[1]) - y) / len(x)
    back = errors @ weights[1] * (1 - hidden**2)
    for weight, mean, square, gradient in zip(weights, means, squares, [back.T @ x, errors.T @ hidden]):
        mean.lerp_(gradient, 0.1)
        square.lerp_(gradient**2, 0.001)
        weight -= rate * mean / (square.sqrt() + 1e-6)


@twin(1e-4, step=adam_step)
def mlp_adam(step: Callable, x: Tensor, y: Tensor, w1: Tensor, w2: Tensor, rates: Tensor) -> Results:
    weights = [w1.clone(), w2.clone()]
    means = [torch.zeros_like(weight) for weight in weights]
    squares = [torch.zeros_like(weight) for weight in weights]
    for rate in rates:
        step(x, y, weights, means, squares, rate)
    return weights


def update_rows(table: Tensor, ids: Tensor, targets: Tensor) -> None:
    table.index_add_(0, ids, 0.1 * (targets - table[ids]))


@twin(1e-5, step=update_rows)
def embedding_updates(step: Callable, table: Tensor, batches: Tensor, targets: Tensor) -> Results:
    table = table.clone()
    for ids, wanted in zip(batches, targets):
        step(table, ids, wanted)
    return [table]


@twin(1e-4)
def small_convnet(images: Tensor, conv1: Tensor, conv2: Tensor, head: Tensor) -> Results:
    x = F.max_pool2d(F.relu(F.conv2d(images, conv1, padding=1)), 2)
    x = F.max_pool2d(F.relu(F.conv2d(x, conv2, padding=1)), 2)
    return [F.log_softmax(F.linear(x.flatten(1), head), -1)]


@twin(1e-4)
def perplexity(logits: Tensor, actual: Tensor) -> Results:
    return [F.cross_entropy(logits, actual).exp()]

"""Reads programs and their gradients from tools/check-gradients.php, and compares them with PyTorch's."""

import base64
import json
import sys

import numpy
import torch
import torch.nn.functional as F

torch.set_default_dtype(torch.float64)
torch.set_num_threads(1)


def written(x, index, value):
    x = x.clone()
    x[index] = value
    return x


def written_rows(x, positions, rows):
    for position, row in zip(positions, rows):
        x = written(x, position, row)
    return x


def quantile(x, fraction, axis):
    """PyTorch's own does not promise a stable sort."""
    ordered = x.sort(dim=axis, stable=True)[0]
    below, weight = divmod(fraction * (x.shape[axis] - 1), 1)
    return ordered.select(axis, int(below)).lerp(ordered.select(axis, min(int(below) + 1, x.shape[axis] - 1)), weight)


def rope(x, offset, base):
    tokens, depth = x.shape[-2:]
    angles = (torch.arange(tokens) + offset)[:, None] * base ** (torch.arange(depth // 2) * -2 / depth)
    first, second = x.chunk(2, -1)
    return torch.cat([first * angles.cos() - second * angles.sin(), second * angles.cos() + first * angles.sin()], -1)


def attention(q, k, v, added):
    mask = added + torch.zeros(*q.shape[:-1], k.shape[-2])
    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):
        return F.scaled_dot_product_attention(q, k, v, mask, enable_gqa=True)


def decoded(arrays):
    return {
        name: torch.from_numpy(numpy.frombuffer(base64.b64decode(data), dtype.lower()).reshape(shape).copy())
        for name, (dtype, shape, data) in arrays.items()
    }


def with_ties_kept(x):
    """PyTorch rounds the end of a row differently from the rest, so the last digits are dropped."""
    fraction, exponent = x.detach().frexp()
    return fraction.round(decimals=13).ldexp(exponent) - (x.detach() - x)


def gradients(loss, inputs):
    # The further term makes the loss depend on each input.
    loss = loss + sum(0 * x.sum() for x in inputs)
    return torch.autograd.grad(loss, inputs, create_graph=True)


def answer(program):
    inputs = {name: x.requires_grad_() for name, x in decoded(program["inputs"]).items()}
    values = inputs | decoded(program["constants"])
    for step in program["steps"]:
        operands = {letter: values[name] for letter, name in step["operands"].items()}
        last = eval(step["python"], globals() | operands)
        values[step["name"]] = last = with_ties_kept(last) if program["hasTies"] else last
    found = gradients((last.sin() * values["weights"]).sum(), list(inputs.values()))
    if program["isSecondOrder"]:
        found = gradients(sum(gradient.sin().sum() for gradient in found), list(inputs.values()))
    return found


counts = {"agree": 0, "differ": 0, "have no finite answer": 0}
for line in sys.stdin:
    program = json.loads(line)
    pairs = list(zip(decoded(program["gradients"]).values(), answer(program)))
    if not all(theirs.isfinite().all() for _, theirs in pairs):
        counts["have no finite answer"] += 1
    elif all(ours.shape == theirs.shape and torch.allclose(ours, theirs, 1e-6, 1e-7) for ours, theirs in pairs):
        counts["agree"] += 1
    else:
        counts["differ"] += 1
        print(program["label"])
print(", ".join(f"{count} {label}" for label, count in counts.items()))
sys.exit(counts["differ"] > 0 or counts["agree"] == 0)

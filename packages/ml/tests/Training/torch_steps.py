"""Prints torch_steps.json: where PyTorch's optimizers are after five steps on the sum of x ** 4 + sin(x)."""

import json

import torch

START = [[[0.5, -1.25], [2.0, 0.0]], [0.75, -0.5, 1.5]]
NAMES = dict(learningRate="lr", weightDecay="weight_decay")
CASES = [
    ("Sgd", dict()),
    ("Sgd", dict(learningRate=0.02, momentum=0.9, weightDecay=0.1)),
    ("Sgd", dict(learningRate=0.02, momentum=0.8, nesterov=True, clipNorm=20.0)),
    ("AdamW", dict()),
    ("AdamW", dict(learningRate=0.1, betas=[0.8, 0.9], eps=0.01, weightDecay=0.3, clipNorm=20.0)),
]


def end_of(kind, settings):
    parameters = [torch.tensor(values, dtype=torch.float64, requires_grad=True) for values in START]
    options = {NAMES.get(name, name): value for name, value in settings.items() if name != "clipNorm"}
    optimizer = dict(Sgd=torch.optim.SGD, AdamW=torch.optim.AdamW)[kind](parameters, **options)
    for _ in range(5):
        optimizer.zero_grad()
        sum((x**4 + x.sin()).sum() for x in parameters).backward()
        if "clipNorm" in settings:
            torch.nn.utils.clip_grad_norm_(parameters, settings["clipNorm"])
        optimizer.step()
    return [x.tolist() for x in parameters]


lines = [json.dumps([kind, settings, START, end_of(kind, settings)]) for kind, settings in CASES]
print("[\n" + ",\n".join(lines) + "\n]")

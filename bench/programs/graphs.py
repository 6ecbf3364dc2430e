"""The twins of graphs.php."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor
from twins import Results, twin


def rank_round(rank: Tensor, links: Tensor, source: Tensor, target: Tensor) -> Tensor:
    return 0.15 / len(rank) + 0.85 * torch.zeros_like(rank).index_add_(0, target, (rank / links)[source])


@twin(1e-11, step=rank_round)
def page_rank(step: Callable, source: Tensor, target: Tensor, nodes: int) -> Results:
    links = torch.bincount(source, minlength=nodes).clamp(min=1)
    rank = torch.full((nodes,), 1 / nodes, dtype=torch.float64, device=source.device)
    for _ in range(10):
        rank = step(rank, links, source, target)
    return [rank]


@twin(1e-5)
def graph_layer(source: Tensor, target: Tensor, nodes: int, features: Tensor, weight: Tensor) -> Results:
    degrees = torch.bincount(target, minlength=nodes).clamp(min=1)
    means = torch.zeros_like(features).index_add_(0, target, features[source]) / degrees[:, None]
    return [F.relu(F.linear(torch.cat([features, means], 1), weight))]


def label_round(labels: Tensor, source: Tensor, target: Tensor) -> Tensor:
    return labels.scatter_reduce(0, target, labels[source], "amin")


@twin(0, step=label_round)
def spread_labels(step: Callable, source: Tensor, target: Tensor, nodes: int) -> Results:
    labels = torch.arange(nodes, device=source.device)
    for _ in range(8):
        labels = step(labels, source, target)
    return [labels]


@twin(0)
def distinct_edges(source: Tensor, target: Tensor, nodes: int) -> Results:
    edges = torch.unique(source * nodes + target)
    return [torch.bincount(edges // nodes, minlength=nodes)]


def path_round(lengths: Tensor) -> Tensor:
    return torch.minimum(lengths, (lengths[:, :, None] + lengths[None]).amin(1))


@twin(1e-6, step=path_round)
def shortest_paths(step: Callable, lengths: Tensor) -> Results:
    for _ in range(3):
        lengths = step(lengths)
    return [lengths]

"""The twins of stats.php."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from twins import Results, twin


def k_means_round(points: Tensor, centres: Tensor) -> Tensor:
    nearest = torch.cdist(points, centres).argmin(1)
    sums = torch.zeros_like(centres).index_add_(0, nearest, points)
    return sums / torch.bincount(nearest, minlength=len(centres))[:, None]


@twin(1e-4, step=k_means_round)
def k_means(step: Callable, points: Tensor, centres: Tensor) -> Results:
    for _ in range(5):
        centres = step(points, centres)
    return [centres]


def mixture_round(x: Tensor, means: Tensor, variances: Tensor) -> tuple[Tensor, Tensor]:
    shares = torch.softmax(-0.5 * ((x - means) ** 2 / variances + variances.log()), 1)
    totals = shares.sum(0)
    means = (shares * x).sum(0) / totals
    return means, (shares * (x - means) ** 2).sum(0) / totals


@twin(1e-9, step=mixture_round)
def gaussian_mixture(step: Callable, samples: Tensor, means: Tensor) -> Results:
    variances = torch.ones_like(means)
    for _ in range(10):
        means, variances = step(samples[:, None], means, variances)
    return [means, variances]


@twin(1e-4)
def als(items: Tensor, rated: Tensor, ratings: Tensor) -> Results:
    factors = items[rated]
    gram = factors.mT @ factors + 0.1 * torch.eye(32, device=items.device)
    return [torch.linalg.solve(gram, factors.mT @ ratings[..., None]).squeeze(-1)]


@twin(1e-9)
def ridge(x: Tensor, y: Tensor) -> Results:
    centred = x - x.mean(0)
    gram = centred.T @ centred + torch.eye(x.shape[1], dtype=x.dtype, device=x.device)
    coefficients = torch.linalg.solve(gram, centred.T @ y)
    return [coefficients, ((centred @ coefficients - y) ** 2).mean()]


@twin(1e-11)
def bootstrap(values: Tensor, resamples: Tensor) -> Results:
    return [values[resamples].mean(1).quantile(values.new_tensor([0.025, 0.975]))]


@twin(1e-10)
def group_scores(sales: Tensor, shop: Tensor, shops: int) -> Results:
    counts = torch.bincount(shop, minlength=shops)
    centred = sales - (sales.new_zeros(shops).index_add_(0, shop, sales) / counts)[shop]
    deviations = (sales.new_zeros(shops).index_add_(0, shop, centred**2) / counts).sqrt()
    return [centred / deviations[shop]]


@twin(1e-4)
def kernel_density(samples: Tensor, grid: Tensor) -> Results:
    width = 0.1
    z = (grid[:, None] - samples) / width
    return [(-0.5 * z**2).exp().mean(1) / (width * math.sqrt(2 * math.pi))]


@twin(0)
def sort_keys(keys: Tensor) -> Results:
    ordered = keys.sort().values
    return [ordered, ordered.diff().max()]


@twin(1e-10)
def rank_correlation(table: Tensor) -> Results:
    ranks = table.argsort(0).argsort(0)
    return [torch.corrcoef(ranks.T.double())]


@twin(1e-4)
def outlier_scores(queries: Tensor, known: Tensor) -> Results:
    return [torch.cdist(queries, known).topk(10, largest=False).values.mean(1)]

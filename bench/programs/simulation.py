"""The twins of simulation.php."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor
from twins import Results, twin


@twin(1e-4)
def n_body(positions: Tensor, masses: Tensor) -> Results:
    offsets = positions[None] - positions[:, None]
    squares = (offsets**2).sum(2) + 0.01
    pulls = masses / (squares * squares.sqrt())
    return [(offsets * pulls[..., None]).sum(1)]


@twin(1e-10)
def lennard_jones(positions: Tensor) -> Results:
    offsets = positions[:, None] - positions[None]
    offsets = offsets - 20 * (offsets / 20).round()
    squares = (offsets**2).sum(2)
    sixth = 1 / (squares + 0.5) ** 3
    return [torch.where(squares > 0, 4 * (sixth**2 - sixth), 0).sum(1)]


def life_step(board: Tensor) -> Tensor:
    columns = board + board.roll(1, 0) + board.roll(-1, 0)
    neighbours = columns + columns.roll(1, 1) + columns.roll(-1, 1) - board
    return ((neighbours == 3) | ((board == 1) & (neighbours == 2))).to(torch.uint8)


@twin(0, step=life_step)
def life(step: Callable, board: Tensor) -> Results:
    for _ in range(10):
        board = step(board)
    return [board]


def heat_step(plate: Tensor) -> None:
    around = plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:]
    plate[1:-1, 1:-1] += 0.2 * (around - 4 * plate[1:-1, 1:-1])


@twin(1e-12, step=heat_step)
def heat(step: Callable, plate: Tensor) -> Results:
    plate = plate.clone()
    for _ in range(20):
        step(plate)
    return [plate]


def laplacian(a: Tensor) -> Tensor:
    return a.roll(1, 0) + a.roll(-1, 0) + a.roll(1, 1) + a.roll(-1, 1) - 4 * a


def gray_scott_step(u: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
    reaction = u * v * v
    u = u + 0.16 * laplacian(u) - reaction + 0.035 * (1 - u)
    v = v + 0.08 * laplacian(v) + reaction - 0.1 * v
    return u, v


@twin(1e-4, step=gray_scott_step)
def gray_scott(step: Callable, u: Tensor, v: Tensor) -> Results:
    for _ in range(20):
        u, v = step(u, v)
    return [u, v]


def gradient_step(x: Tensor, residual: Tensor, direction: Tensor, norm: Tensor) -> tuple[Tensor, ...]:
    padded = F.pad(direction, (1, 1, 1, 1))
    around = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    applied = 4.1 * direction - around
    length = norm / (direction * applied).sum()
    x = x + length * direction
    residual = residual - length * applied
    before, norm = norm, (residual**2).sum()
    return x, residual, residual + norm / before * direction, norm


@twin(1e-9, step=gradient_step)
def conjugate_gradients(step: Callable, source: Tensor) -> Results:
    x, residual, direction = torch.zeros_like(source), source, source.clone()
    norm = (residual**2).sum()
    for _ in range(20):
        x, residual, direction, norm = step(x, residual, direction, norm)
    return [x]


@twin(1e-11)
def markov_chain(counts: Tensor) -> Results:
    one = counts / counts.sum(1, keepdim=True)
    two = one @ one
    return [two @ two]


@twin(1e-5)
def project_points(points: Tensor, camera: Tensor) -> Results:
    clip = points @ camera
    return [clip[:, :3] / clip[:, 3:]]

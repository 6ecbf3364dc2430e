"""The twins of images.php."""

import torch
import torch.nn.functional as F
from torch import Tensor
from twins import Results, twin


@twin(1e-5)
def sobel(photo: Tensor) -> Results:
    grey = (photo / 255 * torch.tensor([0.299, 0.587, 0.114], device=photo.device)).sum(2)
    kernel = grey.new_tensor([[1, 0, -1], [2, 0, -2], [1, 0, -1]])
    across, down = F.conv2d(grey[None], torch.stack([kernel, kernel.T])[:, None])
    return [torch.hypot(across, down)]


@twin(0)
def equalize(picture: Tensor) -> Results:
    below = torch.bincount(picture.flatten(), minlength=256).cumsum(0)
    table = (below * 255 // picture.numel()).to(torch.uint8)
    return [table[picture.long()]]


@twin(0)
def adaptive_threshold(page: Tensor) -> Results:
    areas = F.pad(page.cumsum(0).cumsum(1), (1, 0, 1, 0))
    sums = areas[15:, 15:] - areas[:-15, 15:] - areas[15:, :-15] + areas[:-15, :-15]
    return [page[7:-7, 7:-7].long() * 225 > sums]


@twin(1e-12)
def palette(pixels: Tensor, colours: Tensor) -> Results:
    offsets = pixels.int()[:, None] - colours
    nearest = (offsets**2).sum(2).argmin(1)
    sums = torch.zeros_like(colours, dtype=torch.float64).index_add_(0, nearest, pixels.double())
    return [sums / torch.bincount(nearest, minlength=len(colours))[:, None]]


@twin(1e-3)
def thumbnails(photos: Tensor) -> Results:
    small = F.interpolate(photos.permute(0, 3, 1, 2) / 255, (224, 224), mode="bilinear", antialias=True)
    return [(small - 0.45) / 0.225]


@twin(1e-5)
def block_denoise(picture: Tensor, cosines: Tensor) -> Results:
    height, width = picture.shape
    blocks = (picture / 255).reshape(height // 8, 8, width // 8, 8).permute(0, 2, 1, 3)
    shrunk = F.softshrink(cosines @ blocks @ cosines.T, 0.1)
    restored = cosines.T @ shrunk @ cosines
    return [restored.permute(0, 2, 1, 3).reshape(height, width)]

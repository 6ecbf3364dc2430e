"""The networks in plain torch.nn. export.py exports them, and time_peer.py times them on a GPU."""

from typing import Any, Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def convolution(inputs: int, outputs: int, side: int, stride: int = 1, groups: int = 1) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, side, stride, side // 2, groups=groups, bias=False), nn.BatchNorm2d(outputs)]


class Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


class BasicBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.conv1, self.bn1 = convolution(inputs, outputs, 3, outputs // inputs)
        self.conv2, self.bn2 = convolution(outputs, outputs, 3)
        self.downsample = nn.Sequential(*convolution(inputs, outputs, 1, 2) if inputs != outputs else [])

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.bn2(self.conv2(F.relu(self.bn1(self.conv1(x))))) + self.downsample(x))


class ResNet18(nn.Module):
    """Its weights are named as torchvision and timm name them."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = convolution(3, 64, 7, 2)
        self.layer1, self.layer2, self.layer3, self.layer4 = (
            nn.Sequential(BasicBlock(max(64, width // 2), width), BasicBlock(width, width))
            for width in (64, 128, 256, 512)
        )
        self.fc = nn.Linear(512, 1000)

    def forward(self, images: Tensor) -> Tensor:
        x = F.max_pool2d(F.relu(self.bn1(self.conv1(images))), 3, 2, 1)
        return self.fc(F.adaptive_avg_pool2d(self.layer4(self.layer3(self.layer2(self.layer1(x)))), 1).flatten(1))


class SqueezeExcitation(nn.Sequential):
    def __init__(self, width: int) -> None:
        narrow = -(-width // 32) * 8
        layers = nn.Conv2d(width, narrow, 1), nn.ReLU(), nn.Conv2d(narrow, width, 1)
        super().__init__(nn.AdaptiveAvgPool2d(1), *layers, nn.Hardsigmoid())

    def forward(self, x: Tensor) -> Tensor:
        return x * super().forward(x)


def mobilenet_v3_small() -> nn.Module:
    # Each block's filter side, inner width, output width and stride.
    blocks = [(3, 16, 16, 2), (3, 72, 24, 2), (3, 88, 24, 1), (5, 96, 40, 2), (5, 240, 40, 1), (5, 240, 40, 1)]
    blocks += [(5, 120, 48, 1), (5, 144, 48, 1), (5, 288, 96, 2), (5, 576, 96, 1), (5, 576, 96, 1)]
    layers, width = [*convolution(3, 16, 3, 2), nn.Hardswish()], 16
    for i, (side, inner, outputs, stride) in enumerate(blocks):
        activation = nn.ReLU() if i < 3 else nn.Hardswish()
        block = [*convolution(width, inner, 1), activation] if inner != width else []
        block += [*convolution(inner, inner, side, stride, groups=inner), activation]
        block += [] if i in (1, 2) else [SqueezeExcitation(inner)]
        block += convolution(inner, outputs, 1)
        layers.append(Residual(*block) if stride == 1 and width == outputs else nn.Sequential(*block))
        width = outputs
    layers += [*convolution(96, 576, 1), nn.Hardswish(), nn.AdaptiveAvgPool2d(1), nn.Flatten()]
    return nn.Sequential(*layers, nn.Linear(576, 1024), nn.Hardswish(), nn.Linear(1024, 1000))


def silu_convolution(inputs: int, outputs: int, side: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(*convolution(inputs, outputs, side, stride), nn.SiLU())


class SplitBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        half = outputs // 2
        self.first, self.last = silu_convolution(inputs, outputs, 1), silu_convolution(3 * half, outputs, 1)
        self.inner = Residual(silu_convolution(half, half, 3), silu_convolution(half, half, 3))

    def forward(self, x: Tensor) -> Tensor:
        kept, changed = self.first(x).chunk(2, 1)
        return self.last(torch.cat([kept, changed, self.inner(changed)], 1))


class Detector(nn.Module):
    """Like YOLOv8n: boxes and the scores of 80 classes, at three scales."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = silu_convolution(3, 16, 3, 2)
        self.stages = nn.ModuleList(
            nn.Sequential(silu_convolution(width // 2, width, 3, 2), SplitBlock(width, width))
            for width in (32, 64, 128, 256)
        )
        self.narrow, self.widen = silu_convolution(256, 128, 1), silu_convolution(512, 256, 1)
        self.merges = nn.ModuleList([SplitBlock(384, 128), SplitBlock(192, 64)])
        self.heads = nn.ModuleList(
            nn.Sequential(silu_convolution(width, 64, 3), nn.Conv2d(64, 4 * 16 + 80, 1)) for width in (256, 128, 64)
        )

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        features = [self.stem(images)]
        for stage in self.stages:
            features.append(stage(features[-1]))
        pooled = [self.narrow(features.pop())]
        for _ in range(3):
            pooled.append(F.max_pool2d(pooled[-1], 5, 1, 2))
        levels = [self.widen(torch.cat(pooled, 1))]
        for merge in self.merges:
            levels.append(merge(torch.cat([F.interpolate(levels[-1], scale_factor=2.0), features.pop()], 1)))

        boxes, scores = [], []
        for head, level, stride in zip(self.heads, levels, (32, 16, 8)):
            bins, logits = head(level).flatten(2).split([64, 80], 1)
            steps = torch.arange(16, dtype=bins.dtype, device=bins.device)
            before, after = (bins.reshape(bins.shape[0], 4, 16, -1).softmax(2) * steps[:, None]).sum(2).chunk(2, 1)
            y, x = torch.meshgrid([torch.arange(n, device=bins.device) + 0.5 for n in level.shape[2:]], indexing="ij")
            centres = torch.stack([x, y]).flatten(1)
            boxes.append(torch.cat([centres - before, centres + after], 1) * stride)
            scores.append((3 * logits - 6).sigmoid())
        return torch.cat(boxes, 2).transpose(1, 2), torch.cat(scores, 2)


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))

    def forward(self, x: Tensor, source: Tensor, **options: Any) -> Tensor:
        q, k, v = (
            part.view(part.shape[0], -1, self.heads, self.head_width).transpose(1, 2)
            for part in (self.query(x), self.key(source), self.value(source))
        )
        return self.out(F.scaled_dot_product_attention(q, k, v, **options).transpose(1, 2).flatten(2))


class Block(nn.Module):
    """A transformer's layer, with its norms first."""

    def __init__(self, width: int, heads: int, gelu: str = "none", cross: bool = False) -> None:
        super().__init__()
        self.norm1, self.attention, self.norm2 = nn.LayerNorm(width), Attention(width, heads), nn.LayerNorm(width)
        self.mlp = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(gelu), nn.Linear(4 * width, width))
        if cross:
            self.cross_norm, self.cross = nn.LayerNorm(width), Attention(width, heads)

    def forward(self, x: Tensor, causal: bool = False, encoded: Tensor | None = None) -> Tensor:
        normed = self.norm1(x)
        x = x + self.attention(normed, normed, is_causal=causal)
        if encoded is not None:
            x = x + self.cross(self.cross_norm(x), encoded)
        return x + self.mlp(self.norm2(x))


class VitTiny(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, 192, 16, 16)
        self.first, self.positions = (nn.Parameter(torch.randn(1, length, 192) / 5) for length in (1, 197))
        self.blocks = nn.Sequential(*(Block(192, 3) for _ in range(12)), nn.LayerNorm(192))
        self.head = nn.Linear(192, 1000)

    def forward(self, images: Tensor) -> Tensor:
        x = self.patches(images).flatten(2).transpose(1, 2)
        return self.head(self.blocks(torch.cat([self.first.expand(x.shape[0], -1, -1), x], 1) + self.positions)[:, 0])


class Decoder(nn.Module):
    """GPT-2, or with `cross` Whisper's decoder."""

    def __init__(self, words: int, width: int, heads: int, cross: bool = False) -> None:
        super().__init__()
        self.words, self.positions = nn.Embedding(words, width), nn.Embedding(448, width)
        nn.init.normal_(self.words.weight, std=0.05)
        self.blocks = nn.ModuleList(Block(width, heads, "none" if cross else "tanh", cross) for _ in range(4))
        self.norm = nn.LayerNorm(width)

    def forward(self, input_ids: Tensor, encoded: Tensor | None = None) -> Tensor:
        x = self.words(input_ids) + self.positions(torch.arange(input_ids.shape[1], device=input_ids.device))
        for block in self.blocks:
            x = block(x, True, encoded)
        return F.linear(self.norm(x), self.words.weight)


class WhisperEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv1d(80, 384, 3, 1, 1), nn.GELU(), nn.Conv1d(384, 384, 3, 2, 1), nn.GELU())
        self.positions = nn.Parameter(torch.randn(1500, 384))
        self.blocks = nn.Sequential(*(Block(384, 6) for _ in range(4)), nn.LayerNorm(384))

    def forward(self, input_features: Tensor) -> Tensor:
        return self.blocks(self.stem(input_features).transpose(1, 2) + self.positions)


class MiniLm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.positions, self.types = (nn.Embedding(rows, 384) for rows in (30522, 512, 2))
        self.norm, self.blocks = nn.LayerNorm(384), nn.ModuleList(Block(384, 12) for _ in range(6))

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        x = self.norm(self.words(input_ids) + self.types(token_type_ids) + self.positions.weight[: input_ids.shape[1]])
        mask = attention_mask[:, None, None].bool()
        for block in self.blocks:
            x = block.norm1(x + block.attention(x, x, attn_mask=mask))
            x = block.norm2(x + block.mlp(x))
        return x


class RmsNorm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x: Tensor) -> Tensor:
        return self.weight * (x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6))


class LlamaBlock(nn.Module):
    """Eight heads of 32 share two heads of keys and values."""

    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = RmsNorm(256), RmsNorm(256)
        self.query, self.key, self.value, self.out, self.gate, self.up = (
            nn.Linear(256, outputs, bias=False) for outputs in (256, 64, 64, 256, 704, 704)
        )
        self.down = nn.Linear(704, 256, bias=False)

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        normed = self.norm1(x)
        q, k, v = (
            part(normed).view(x.shape[0], x.shape[1], -1, 32).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        q, k = (part * cos + torch.cat([-part[..., 16:], part[..., :16]], -1) * sin for part in (q, k))
        k, v = (part[:, :, None].expand(-1, -1, 4, -1, -1).flatten(1, 2) for part in (k, v))
        x = x + self.out(F.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2).flatten(2))
        normed = self.norm2(x)
        return x + self.down(F.silu(self.gate(normed)) * self.up(normed))


class Llama(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.blocks = nn.Embedding(4096, 256), nn.ModuleList(LlamaBlock() for _ in range(4))
        self.norm, self.head = RmsNorm(256), nn.Linear(256, 4096, bias=False)
        self.register_buffer("frequencies", (1e4 ** -(torch.arange(16) / 16)).repeat(2))

    def forward(self, input_ids: Tensor) -> Tensor:
        angles = torch.arange(input_ids.shape[1], device=input_ids.device)[:, None] * self.frequencies
        x, cos, sin = self.words(input_ids), angles.cos(), angles.sin()
        for block in self.blocks:
            x = block(x, cos, sin)
        return self.head(self.norm(x))


class LstmTagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.head = nn.Embedding(5000, 128), nn.Linear(256, 9)
        self.lstm = nn.LSTM(128, 128, num_layers=2, bidirectional=True, batch_first=True)

    def forward(self, input_ids: Tensor) -> Tensor:
        return self.head(self.lstm(self.words(input_ids))[0])


def mlp() -> nn.Module:
    hidden = nn.Linear(64, 256), nn.ReLU(), nn.Linear(256, 128), nn.ReLU()
    return nn.Sequential(*hidden, nn.Linear(128, 10), nn.Softmax(1))


NETWORKS: dict[str, Callable[[], nn.Module]] = {
    "minilm": MiniLm,
    "resnet": ResNet18,
    "mobilenet": mobilenet_v3_small,
    "detector": Detector,
    "vit": VitTiny,
    "gpt2": lambda: Decoder(4096, 256, 4),
    "llama": Llama,
    "whisper-encoder": WhisperEncoder,
    "whisper-decoder": lambda: Decoder(51865, 384, 6, cross=True),
    "lstm": LstmTagger,
    "mlp": mlp,
}

"""Makes the models that bench/onnx.php runs: export.py FOLDER [NAME...]

Each goes into FOLDER/NAME, laid out as cases.py says, and FOLDER/ops.txt describes them all. The packages that this
needs are in requirements.txt. MiniLM, ResNet-18 and Whisper have their published weights, from Hugging Face. The other
networks have random ones. A name that ends in a number is from PyTorch's older TorchScript exporter, at that opset.
"""

import json
import shutil
import sys
import traceback
from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

import tabular
from architectures import NETWORKS, Detector
from cases import Values, save_case
from describe import describe_all

Tensors = dict[str, Tensor]

SENTENCES = [
    "The parcel arrived two days late and the box was wet.",
    "I wrote to the shop and asked for my money back.",
    "They answered the same morning and offered a new pair of boots.",
    "The second pair fits well and keeps the rain out.",
    "We walked along the river until it got dark.",
    "My brother ordered the same boots in a larger size.",
    "He says that the price is fair for real leather.",
    "Next winter we plan to climb the hills in the north.",
]


def export(folder: Path, model: nn.Module, inputs: Tensors, opset: int | None, outputs: list[str]) -> Values:
    """Every input has a dynamic batch, and token ids have a dynamic length too. No opset means the default exporter."""
    axes = {name: {0: "batch", 1: "length"} if name == "input_ids" else {0: "batch"} for name in inputs}
    # The default exporter takes a size of 1 to be fixed.
    examples = tuple(torch.cat([x, x]) if len(x) == 1 and not opset else x for x in inputs.values())
    options: dict[str, Any] = dict(dynamic_shapes=tuple(axes.values()), verbose=False)
    if opset:
        options = dict(dynamo=False, opset_version=opset, dynamic_axes=axes)
    path = str(folder / "model.onnx")
    torch.onnx.export(model.eval(), examples, path, input_names=list(inputs), output_names=outputs, **options)
    return {name: x.numpy() for name, x in inputs.items()}


def pictures(count: int, side: int) -> Tensor:
    """Smooth patches with some grain, about as bright as normalized photographs."""
    patches = nn.functional.interpolate(torch.randn(count, 3, 12, 12), size=side, mode="bicubic")
    return patches + torch.randn_like(patches) / 5


def fit_statistics(norm: nn.Module, inputs: tuple[Tensor]) -> None:
    """Means taken from each channel would make a random network magnify every rounding error."""
    power = inputs[0].square().mean().item()
    norm.running_mean.normal_(0, power**0.5 / 5)
    norm.running_var.uniform_(0.7 * power, 1.4 * power)


def as_if_trained(model: nn.Module) -> nn.Module:
    """Gives norms uneven gains, and batch norms the scale of what reaches them."""
    hooks = []
    for layer in model.modules():
        if isinstance(layer, (nn.BatchNorm2d, nn.LayerNorm)):
            nn.init.uniform_(layer.weight, 0.5, 1.2)
            nn.init.normal_(layer.bias, 0, 0.2)
        if isinstance(layer, nn.BatchNorm2d):
            hooks.append(layer.register_forward_pre_hook(fit_statistics))
    if hooks:
        model.eval()(pictures(4, 224))
    for hook in hooks:
        hook.remove()
    return model


def plain(network: str, opset: int | None, folder: Path) -> Values:
    model, outputs = as_if_trained(NETWORKS[network]()), ["logits"]
    if network == "resnet":
        model.load_state_dict(load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")))
    if network == "mlp":
        inputs, outputs = dict(features=torch.randn(32, 64) * 3), ["probabilities"]
    elif network == "detector":
        inputs, outputs = dict(images=pictures(1, 320)), ["boxes", "scores"]
    elif network in ("gpt2", "llama", "lstm"):
        inputs = dict(input_ids=torch.randint(4096, (8 if network == "lstm" else 1, 64)))
    else:
        inputs = dict(images=pictures(1, 224))
    return export(folder, model, inputs, opset, outputs)


class NonMaxSuppression(torch.autograd.Function):
    """Puts ONNX's operator into the graph, as YOLO's export scripts do. forward() only gives the tracer a shape."""

    @staticmethod
    def forward(context: Any, *arguments: Tensor) -> Tensor:
        return torch.zeros(5, 3, dtype=torch.int64)

    @staticmethod
    def symbolic(graph: Any, *arguments: Any) -> Any:
        return graph.op("NonMaxSuppression", *arguments)


class SuppressingDetector(Detector):
    def forward(self, images: Tensor) -> Any:
        boxes, scores = super().forward(images)
        most, overlap, least_score = torch.tensor([3]), torch.tensor([0.45]), torch.tensor([0.05])
        chosen = NonMaxSuppression.apply(boxes, scores, most, overlap, least_score)
        image, label, box = chosen[:, 0], chosen[:, 1], chosen[:, 2]
        return boxes[image, box], scores[image, label, box], label


def suppressing_detector(folder: Path) -> Values:
    model = as_if_trained(SuppressingDetector())
    return export(folder, model, dict(images=pictures(1, 320)), 12, ["boxes", "scores", "labels"])


def minilm(file: str, folder: Path) -> Values:
    shutil.copyfile(hf_hub_download("Xenova/all-MiniLM-L6-v2", f"onnx/{file}"), folder / "model.onnx")
    tokenizer = Tokenizer.from_file(hf_hub_download("Xenova/all-MiniLM-L6-v2", "tokenizer.json"))
    tokenizer.enable_truncation(64)
    tokenizer.enable_padding(length=64)
    texts = tokenizer.encode_batch([" ".join((SENTENCES * 2)[i : i + 6 - i // 2]) for i in range(8)])
    ids, mask = np.array([text.ids for text in texts]), np.array([text.attention_mask for text in texts])
    return dict(input_ids=ids, attention_mask=mask, token_type_ids=np.zeros_like(ids))


class Exported(nn.Module):
    """One call of a model of transformers, with tensors for its arguments and its result."""

    def __init__(self, model: nn.Module, call: Callable[..., Any]) -> None:
        super().__init__()
        self.model, self.call = model, call

    def forward(self, first: Tensor, second: Tensor | None = None) -> Tensor:
        return self.call(self.model, first, second)[0]


def whisper(part: str, folder: Path) -> Values:
    from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

    model = WhisperForConditionalGeneration.from_pretrained("openai/whisper-tiny").eval()
    seconds = np.arange(30 * 16000) / 16000
    sound = np.sin(2000 * seconds + 300 * np.sin(3 * seconds)) / 4 + torch.randn(len(seconds)).numpy() / 50
    features = WhisperFeatureExtractor()(sound, sampling_rate=16000, return_tensors="pt").input_features
    if part == "encoder":
        encoder = Exported(model.model.encoder, lambda encode, features, _: encode(features))
        return export(folder, encoder, dict(input_features=features), None, ["last_hidden_state"])
    ids = torch.cat([torch.tensor([50258, 50259, 50359, 50363]), torch.randint(300, 5000, (8,))])[None]
    inputs = dict(input_ids=ids, encoder_hidden_states=model.model.encoder(features)[0])
    decoder = Exported(model, lambda run, ids, x: run(decoder_input_ids=ids, encoder_outputs=(x,), use_cache=False))
    return export(folder, decoder, inputs, None, ["logits"])


def llama(folder: Path) -> Values:
    from transformers import LlamaConfig, LlamaForCausalLM

    sizes = dict(vocab_size=4096, hidden_size=256, intermediate_size=704, num_hidden_layers=4)
    config = LlamaConfig(**sizes, num_attention_heads=8, num_key_value_heads=2, initializer_range=0.05)
    model = LlamaForCausalLM(config)
    for name, weight in model.named_parameters():
        if "norm" in name:
            nn.init.uniform_(weight, 0.5, 1.2)
    decoder = Exported(model, lambda decode, ids, _: decode(ids, use_cache=False))
    return export(folder, decoder, dict(input_ids=torch.randint(4096, (1, 64))), None, ["logits"])


def from_architectures(network: str, opset: int | None = None) -> dict:
    return {f"{network}-{opset}" if opset else network: (partial(plain, network, opset), network)}


# What writes each model and returns its inputs, and the same network's name in architectures.py.
MODELS: dict[str, tuple[Callable[[Path], Values], str | None]] = {
    "minilm": (partial(minilm, "model.onnx"), "minilm"),
    "minilm-quantized": (partial(minilm, "model_quantized.onnx"), None),
    **from_architectures("resnet", 12),
    **from_architectures("mobilenet", 14),
    **from_architectures("vit", 14),
    **from_architectures("detector", 17),
    "detector-nms-12": (suppressing_detector, None),
    **from_architectures("lstm", 14),
    **from_architectures("gpt2", 17),
    **from_architectures("llama", 14),
    **{name: (make, None) for name, make in tabular.MODELS.items()},
    **from_architectures("mlp"),
    **from_architectures("resnet"),
    **from_architectures("vit"),
    **from_architectures("mobilenet"),
    "whisper-encoder": (partial(whisper, "encoder"), "whisper-encoder"),
    "whisper-decoder": (partial(whisper, "decoder"), "whisper-decoder"),
    "llama": (llama, "llama"),
}


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(MODELS):
        sys.exit(f"export.py FOLDER [NAME...]\nThe models are: {', '.join(MODELS)}")
    torch.set_grad_enabled(False)
    root, failed = Path(sys.argv[1]), []
    for name in sys.argv[2:] or MODELS:
        (make, network), folder = MODELS[name], root / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        torch.manual_seed(0)
        try:
            inputs = make(folder)
            save_case(folder, inputs)
            if network:
                (folder / "torch.json").write_text(json.dumps(dict(network=network, inputs=list(inputs))))
            print(f"made {name}", flush=True)
        except Exception:
            traceback.print_exc()
            shutil.rmtree(folder)
            failed.append(name)
    describe_all(root)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()

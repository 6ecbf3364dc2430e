"""Makes the weights and the inputs, and runs the peers' side: server.py cuda|cpu FOLDER [MINILM.onnx]

Each line of input is a JSON list of a method of Server and its arguments, and is answered by one line.
"""

import json
import statistics
import sys
import time
from typing import Any, Callable

import numpy as np
import torch

import networks
from first_result import onnx_encoder

MODELS: dict[str, tuple[dict, Callable[[], networks.Weights]]] = {
    "minilm": (networks.BERT, networks.bert_weights),
    "resnet": (networks.RESNET, networks.resnet_weights),
    "gpt2": (networks.GPT2, networks.gpt2_weights),
}


def save_safetensors(path: str, weights: networks.Weights) -> None:
    header, end = {}, 0
    for name, weight in weights.items():
        start, end = end, end + 4 * weight.numel()
        header[name] = dict(dtype="F32", shape=list(weight.shape), data_offsets=[start, end])
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    with open(path, "wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        for weight in weights.values():
            file.write(weight.numpy().data)


def median_time(work: Callable[[], object], budget: float) -> float:
    work()
    times: list[float] = []
    while len(times) < 3 or sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def as_cuda_graph(work: Callable[[], torch.Tensor]) -> Callable[[], torch.Tensor]:
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        work()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = work()

    def replay() -> torch.Tensor:
        graph.replay()
        return result.cpu()

    return replay


class Server:
    work: Callable[[], torch.Tensor]

    def __init__(self, device: str, folder: str, onnx: str = "") -> None:
        self.device, self.folder, self.onnx = device, folder, onnx
        self.weights: dict[str, networks.Weights] = {}

    def about(self) -> str:
        return f"PyTorch {torch.__version__} on {self.device}"

    def prepare(self, model: str, size: list[int], dtype: str) -> dict:
        """Writes MODEL.safetensors, and the inputs and PyTorch's Float32 result as case.npz. Gives the config."""
        config, make_weights = MODELS[model]
        if model not in self.weights:
            torch.manual_seed(0)
            made = make_weights()
            save_safetensors(f"{self.folder}/{model}.safetensors", made)
            self.weights[model] = {name: weight.to(self.device) for name, weight in made.items()}

        torch.manual_seed(1)
        network: Callable[..., torch.Tensor]
        if model == "minilm":
            lengths = torch.linspace(size[1], size[1] / 2, size[0])
            network = networks.bert
            self.inputs = dict(ids=torch.randint(30522, size), mask=torch.arange(size[1]) < lengths[:, None])
        elif model == "resnet":
            network, self.inputs = networks.resnet, dict(images=torch.randn(size[0], 3, 224, 224))
        else:
            network, self.inputs = networks.gpt2, dict(prompt=torch.randint(50257, size[:1]))
        arguments = [array.to(self.device) for array in self.inputs.values()] + (size[1:] if model == "gpt2" else [])

        case: dict[str, Any] = {name: array.numpy() for name, array in self.inputs.items()}
        np.savez(f"{self.folder}/case.npz", answer=network(self.weights[model], *arguments).cpu().numpy(), **case)
        weights = {name: weight.to(getattr(torch, dtype)) for name, weight in self.weights[model].items()}
        self.work = lambda: network(weights, *arguments)
        return config

    def time(self, peer: str, budget: float) -> float:
        """The seconds from inputs on the device to a result on the host, for the case last prepared."""
        if peer == "onnxruntime":
            encode = onnx_encoder(self.onnx)
            return median_time(lambda: encode(self.inputs["ids"].numpy(), self.inputs["mask"].numpy()), budget)
        return median_time(as_cuda_graph(self.work) if peer == "as a CUDA graph" else lambda: self.work().cpu(), budget)


def main() -> None:
    torch.set_grad_enabled(False)
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
    server = Server(*sys.argv[1:])
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            answer = {"result": getattr(server, method)(*arguments)}
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()

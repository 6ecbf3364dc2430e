"""Embeds 13 tokens with onnxruntime, and ends: first_result.py MINILM.onnx"""

import sys
from typing import Callable

import numpy as np


def onnx_encoder(path: str) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    import onnxruntime

    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])

    def encode(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        inputs = dict(input_ids=ids, attention_mask=mask.astype(np.int64), token_type_ids=np.zeros_like(ids))
        sums = (session.run(None, inputs)[0] * mask[..., None]).sum(1)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    return encode


if __name__ == "__main__":
    onnx_encoder(sys.argv[1])(np.arange(13)[None], np.ones((1, 13), bool))

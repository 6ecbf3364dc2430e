"""PyTorch's definitions of the layers, in NumPy, under the names and parameters of OpenCL\\NN."""

import math

import numpy as np


def linear(x, weight, bias=None):
    return x @ weight.T + (0 if bias is None else bias)


def relu(x):
    return np.maximum(x, 0)


def silu(x):
    return x / (1 + np.exp(-x))


def gelu(x, approximate="none"):
    if approximate == "tanh":
        return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    return x / 2 * (1 + np.vectorize(math.erf, [float])(x / math.sqrt(2)))


def logSoftmax(x, axis=-1):
    shifted = x - x.max(axis, keepdims=True, initial=-np.inf)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def softmax(x, axis=-1):
    return np.exp(logSoftmax(x, axis))


def affine(x, weight, bias):
    return x * (1 if weight is None else weight) + (0 if bias is None else bias)


def rmsNorm(x, weight=None, eps=2.0**-23):
    return affine(x / np.sqrt((x * x).sum(-1, keepdims=True) / x.shape[-1] + eps), weight, None)


def layerNorm(x, weight=None, bias=None, eps=1e-5):
    return affine(rmsNorm(x - x.sum(-1, keepdims=True) / x.shape[-1], None, eps), weight, bias)


def batchNorm(x, mean, var, weight=None, bias=None, eps=1e-5):
    return np.moveaxis(affine((np.moveaxis(x, 1, -1) - mean) / np.sqrt(var + eps), weight, bias), -1, 1)


def attention(q, k, v, mask=None, causal=False, scale=None):
    if q.ndim > 2:
        k, v = (array.repeat(q.shape[-3] // array.shape[-3], -3) for array in (k, v))
    scores = q @ k.swapaxes(-1, -2) * (q.shape[-1] ** -0.5 if scale is None else scale)
    if mask is not None:
        scores = np.where(mask, scores, -np.inf) if mask.dtype == bool else scores + mask
    if causal:
        scores = np.where(np.tri(*scores.shape[-2:], dtype=bool), scores, -np.inf)
    sees_nothing = (scores == -np.inf).all(-1, keepdims=True)
    return np.where(sees_nothing, 0, softmax(scores)) @ v


def cubic(distance, a):
    d = abs(distance)
    return np.where(d <= 1, (a + 2) * d**3 - (a + 3) * d**2 + 1, np.where(d < 2, a * (d**3 - 5 * d**2 + 8 * d - 4), 0))


def resampling(old, new, mode, antialias):
    """The matrix that takes an axis from the old length to the new."""
    if mode == "nearest":
        return np.eye(old)[(np.arange(new, dtype=np.float32) * (np.float32(old) / np.float32(new))).astype(int)]
    centres = (np.arange(new)[:, None] + 0.5) * old / new - 0.5
    # Antialiasing widens the filter and drops what lies outside; otherwise the edge is repeated.
    places = np.arange(old) if antialias else np.arange(-2, old + 2)
    distance = (places - centres) / (max(old / new, 1) if antialias else 1)
    weights = relu(1 - abs(distance)) if mode == "bilinear" else cubic(distance, -0.5 if antialias else -0.75)
    return weights / weights.sum(1, keepdims=True) @ np.eye(old)[places.clip(0, old - 1)]


def interpolate(x, size, mode="nearest", antialias=False):
    height, width = np.broadcast_to(size, 2)
    return resampling(x.shape[-2], height, mode, antialias) @ x @ resampling(x.shape[-1], width, mode, antialias).T

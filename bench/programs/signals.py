"""The twins of signals.php."""

import torch
import torch.nn.functional as F
from torch import Tensor
from twins import Results, twin


@twin(1e-5)
def spectrogram(clips: Tensor, window: Tensor, bands: Tensor) -> Results:
    power = torch.fft.rfft(clips.unfold(1, 400, 160) * window).abs() ** 2
    return [(power @ bands + 1e-6).log()]


@twin(1e-4)
def fir_filter(channels: Tensor, taps: Tensor) -> Results:
    filtered = F.conv1d(channels[:, None], taps.flip(0)[None, None])[:, 0]
    return [filtered, (filtered**2).mean(1).sqrt()]


@twin(1e-11)
def autocorrelation(series: Tensor) -> Results:
    length = 2 * series.shape[1]
    spectrum = torch.fft.rfft(series - series.mean(1, keepdim=True), length)
    sums = torch.fft.irfft(spectrum * spectrum.conj(), length)
    return [sums[:, :200] / sums[:, :1]]


@twin(1e-11)
def resample(times: Tensor, readings: Tensor, wanted: Tensor) -> Results:
    after = torch.searchsorted(times, wanted).clamp(1, len(times) - 1)
    before = after - 1
    share = (wanted - times[before]) / (times[after] - times[before])
    return [torch.lerp(readings[before], readings[after], share)]


@twin(1e-6)
def despike(signal: Tensor) -> Results:
    medians = signal.unfold(0, 9, 1).median(1).values
    middle = signal[4:-4]
    return [torch.where((middle - medians).abs() > 2, medians, middle)]

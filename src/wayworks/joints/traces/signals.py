"""Measures of traces, which are the rows of an array."""

import numpy as np

_ONSET_SHARE = 0.2
_QUIETEST = 1e-8  # of a band's power, beside a mean of 1: 80 dB down, which no gauge resolves


def z_scores(traces: np.ndarray) -> np.ndarray:
    """Each trace with a mean of 0 and a variance of 1, or all zeros if it is flat."""
    centred = traces - traces.mean(axis=1, keepdims=True, dtype=np.float64).astype(np.float32)
    spread = np.sqrt(np.einsum("ij,ij->i", centred, centred, dtype=np.float64) / traces.shape[1])
    centred /= np.where(spread > 0, spread, 1).astype(np.float32)[:, None]
    return centred


def resting_levels(traces: np.ndarray) -> np.ndarray:
    """What the gauge showed before the blow, as a column."""
    return np.median(traces[:, : max(4, traces.shape[1] // 64)], axis=1, keepdims=True)


def onsets(traces: np.ndarray) -> np.ndarray:
    """Where each trace first reaches a fifth of its peak, in samples, with a fraction."""
    swing = np.abs(traces - resting_levels(traces))
    level, rows = _ONSET_SHARE * swing.max(axis=1), np.arange(len(traces))
    first = np.argmax(swing >= level[:, None], axis=1)
    before, after = swing[rows, np.maximum(first - 1, 0)], swing[rows, first]
    return first - np.divide(after - level, after - before, out=np.zeros(len(rows)), where=after > before)


def from_onset(traces: np.ndarray, *, most: int) -> tuple[np.ndarray, np.ndarray]:
    """At most so many samples from each onset, about the resting level; and how many each trace has left.

    All get the length that most have. One that ends sooner holds its last value.
    """
    starts = onsets(traces).round().astype(int)
    lengths = traces.shape[1] - starts
    length = max(min(int(np.median(lengths)), most), 16)
    padded = np.pad(traces, ((0, 0), (0, max(length - lengths.min(), 0))), "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, length, axis=1)
    return windows[np.arange(len(traces)), starts] - resting_levels(traces), lengths


def power_spectra(traces: np.ndarray) -> np.ndarray:
    """Power above 0 Hz, whatever the strength of the blow. Bin k is at (k + 1) / length of the rate."""
    return np.square(np.abs(np.fft.rfft(z_scores(traces), norm="ortho")[:, 1:]))


def log_spectra(traces: np.ndarray, *, top: float, bands: int) -> np.ndarray:
    """Log power in at most so many equal bands, up to `top` times the sampling rate."""
    power = power_spectra(traces)[:, : max(2, round(top * traces.shape[1]))]
    edges = np.linspace(0, power.shape[1], min(bands, power.shape[1]) + 1).round().astype(int)
    return np.log(np.add.reduceat(power, edges[:-1], axis=1) / np.diff(edges) + _QUIETEST)

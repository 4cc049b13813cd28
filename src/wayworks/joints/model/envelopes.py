"""A coarse picture of a trace: its spectrum in fractions of an octave, and how each band dies away."""

import numpy as np

from wayworks.joints.traces import onsets, z_scores

_SPECTRUM_BANDS, _DECAY_BANDS = 28, 6
_SPAN_ENDS = 2.0 ** np.arange(-5, 1)  # shares of the trace, from its onset
_QUIETEST = 1e-6


def envelope_features(traces: np.ndarray, top: float) -> np.ndarray:
    """Log powers, whatever the strength of the blow. `top` is the band, as a share of the rate."""
    length = traces.shape[1]
    highest = min(max(top, 24 / length), 0.2)
    scaled = z_scores(traces)
    spectrum = np.square(np.abs(np.fft.rfft(scaled, norm="ortho")))
    centres = np.geomspace(1.5 / length, 1.5 * highest, _SPECTRUM_BANDS)
    bands = _bells((np.fft.rfftfreq(length)[:, None] - centres) / np.maximum(0.12 * centres, 0.5 / length))
    powers = [spectrum @ (bands / bands.sum(axis=0)), *_decays(scaled, highest)]
    return np.log(np.hstack(powers) + _QUIETEST)


def _decays(traces: np.ndarray, highest: float) -> list[np.ndarray]:
    """For each band, its energy in spans of time that double."""
    count, length = traces.shape
    starts = onsets(traces).round().astype(int)
    padded = np.pad(traces - traces[:, :1], ((0, 0), (0, length)), "edge")
    aligned = np.lib.stride_tricks.sliding_window_view(padded, length, axis=1)[np.arange(count), starts]
    aligned /= np.abs(aligned).max(axis=1, keepdims=True) + np.float32(1e-12)
    size = length + length // 4  # room for the filters' tails
    spectrum, octaves = np.fft.rfft(aligned, size), np.log2(np.fft.rfftfreq(size) + 1e-9)
    span = np.searchsorted(_SPAN_ENDS * 0.9 * length, np.arange(size), side="right")
    spans = (span[:, None] == np.arange(len(_SPAN_ENDS))).astype(np.float32)
    return [
        np.square(np.fft.irfft(spectrum * _bells((octaves - centre) / 0.4), size)) @ spans
        for centre in np.log2(np.geomspace(3 / length, highest, _DECAY_BANDS))
    ]


def _bells(distances: np.ndarray) -> np.ndarray:
    return np.where(np.abs(distances) < 5, np.exp(-np.square(distances) / 2), 0).astype(np.float32)

"""The spectrum of what rings on after the blow: a constant-Q transform from each trace's onset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wayworks.joints.traces import Recording, from_onset

STEPS_AN_OCTAVE = 24
HERTZ = 500 * 2 ** (np.arange(7 * STEPS_AN_OCTAVE + 1) / STEPS_AN_OCTAVE)

# Each frequency is heard from half a cycle after the onset, when the Rayleigh wave has passed, for 12 cycles.
_FIRST_CYCLE, _LAST_CYCLE = 0.5, 12
_LEAST_CYCLES = 3
_TOP_SHARE = 0.4  # of the sampling rate
_BOTTOM_HZ = 1900  # an echo from 1 m. Below it, whole slabs sway and bend
_TOP_HZ = 45_000  # an echo from 4 cm. No steel ball excites more, but gauges resonate there
_AMPLE_RATE_HZ = 500_000


@dataclass(frozen=True, eq=False)
class RingSpectra:
    """A row for each trace, and a column for each of `HERTZ`."""

    amplitude: np.ndarray
    power: np.ndarray  # of the whole trace, from one step to the next
    noise: np.ndarray  # the amplitude that the trace's hiss alone would give
    readable: np.ndarray  # whether the trace is long and fast enough to show an echo there
    duration_s: np.ndarray  # of each trace, after its onset

    @classmethod
    def of(cls, recordings: Sequence[Recording]) -> Self:
        return cls(*map(np.concatenate, zip(*map(_transform, recordings), strict=True)))

    def pick(self, rows: np.ndarray) -> Self:
        return type(self)(*(each[rows] for each in vars(self).values()))

    def band_db(self, low_hz: float, high_hz: float) -> np.ndarray:
        """Each whole trace's power between two frequencies."""
        inside = (low_hz <= HERTZ) & (high_hz > HERTZ)
        return 10 * np.log10(self.power[:, inside].sum(axis=1, dtype=float) + 1e-60)


def _transform(recording: Recording) -> tuple[np.ndarray, ...]:
    samples, rate_hz = _thinned(recording)
    most = max(round(_LAST_CYCLE / HERTZ[0] * rate_hz), 1024)
    traces, lengths = from_onset(samples, most=most)
    samples = traces if samples.shape[1] > most else samples  # a long record is mostly silence
    cosines, sines = _wavelets(traces.shape[1], rate_hz)
    amplitude = np.hypot(traces @ cosines, traces @ sines)
    power = np.square(np.abs(np.fft.rfft(samples - samples.mean(axis=1, keepdims=True), norm="ortho")))
    gain = np.sqrt(np.square(cosines).sum(axis=0) + np.square(sines).sum(axis=0))
    noise = (
        np.sqrt(np.median(power[:, power.shape[1] // 2 :], axis=1, keepdims=True) / np.float32(0.69)) * gain
    )
    duration_s = lengths / rate_hz
    readable = (HERTZ * duration_s[:, None] >= _LEAST_CYCLES) & (min(_TOP_SHARE * rate_hz, _TOP_HZ) >= HERTZ)
    readable &= HERTZ >= _BOTTOM_HZ
    return amplitude, power @ _shares(samples.shape[1], rate_hz), noise, readable, duration_s


def _shares(length: int, rate_hz: float) -> np.ndarray:
    """How much of each Fourier bin lies in each step."""
    edges = np.append(HERTZ, 2 * HERTZ[-STEPS_AN_OCTAVE]) * length / rate_hz
    below = np.clip(edges - np.arange(length // 2 + 1)[:, None] + 0.5, 0, 1)
    return np.diff(below).astype(np.float32)


def _thinned(recording: Recording) -> tuple[np.ndarray, float]:
    """A rate far above any echo only costs time, so neighbouring samples are averaged."""
    step = int(np.clip(recording.rate_hz // _AMPLE_RATE_HZ, 1, max(recording.length // 32, 1)))
    if step == 1:
        return recording.samples, recording.rate_hz
    whole = recording.samples[:, : recording.length // step * step]
    return whole.reshape(len(whole), -1, step).mean(axis=2), recording.rate_hz / step


def _wavelets(length: int, rate_hz: float) -> tuple[np.ndarray, np.ndarray]:
    """They act on a trace's slope, so that drift does not leak in, but give the amplitude of the trace."""
    times_s, hertz = np.arange(length - 1)[:, None] / rate_hz, np.minimum(HERTZ, _TOP_SHARE * rate_hz)
    last_s = np.minimum(_LAST_CYCLE / hertz, times_s[-1])
    first_s = np.minimum(_FIRST_CYCLE / hertz, last_s / 4)
    window = np.sin(np.pi * np.clip((times_s - first_s) / (last_s - first_s), 0, 1) ** 0.7) ** 2
    window /= window.sum(axis=0) * np.sin(np.pi * hertz / rate_hz)
    waves = -np.diff(window * np.exp(2j * np.pi * times_s * hertz), axis=0, prepend=0, append=0)
    return waves.real.astype(np.float32), waves.imag.astype(np.float32)

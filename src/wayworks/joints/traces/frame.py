"""The rate, length and onset that a model learned at, and bringing other traces to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Self

import numpy as np

from wayworks.common.errors import InputError
from wayworks.joints.traces.signals import onsets, power_spectra, resting_levels
from wayworks.joints.traces.survey import LEAST_SAMPLES, Recording

_BAND_POWER = 0.999  # the share that the band holds
_USUAL_LENGTH = 1024  # longer traces lose their silence, then their spare rate
_MOST_LENGTH = 32_768  # and past this, their end
_RATE_PER_BAND = 2.5
_MOST_MISSING = 0.1


class Conformed(NamedTuple):
    """Traces in a model's frame."""

    traces: np.ndarray
    is_short: np.ndarray  # whether over a tenth of a trace's end had to be made up


@dataclass(frozen=True)
class Frame:
    """A trace whose onset is within `slack` samples of `onset` is not moved, since a delay is evidence."""

    rate_hz: float
    length: int
    onset: int
    slack: int
    band_hz: float

    @property
    def top(self) -> float:
        """The band, as a share of the rate."""
        return self.band_hz / self.rate_hz

    @classmethod
    def suiting(cls, recordings: Sequence[Recording]) -> Self:
        """The frame that every one of these traces can fill."""
        for each in recordings:
            each.check_length()
        rate, band = min(each.rate_hz for each in recordings), _band_hz(recordings)
        starts_s = [onsets(each.samples) / each.rate_hz for each in recordings]
        usual_s = [np.median(each) for each in starts_s]
        arrivals_s = np.concatenate(starts_s) + np.concatenate(_lags_s(recordings))
        before_s = max(float(np.median(arrivals_s)), 0)
        after_s = min(each.length / each.rate_hz - at for each, at in zip(recordings, usual_s, strict=True))
        if len({(each.length, each.rate_hz) for each in recordings}) == 1:
            after_s = recordings[0].length / rate - before_s
        strays_s = np.quantile(np.abs(arrivals_s - before_s), 0.99)
        if (before_s + after_s) * rate > _USUAL_LENGTH + 0.5:
            after_s = min(after_s, _ringing_s(recordings, starts_s))
            rate = min(
                rate, max(_RATE_PER_BAND * band, _USUAL_LENGTH / (after_s + min(before_s, after_s / 8)))
            )
            after_s = min(after_s, _MOST_LENGTH * 8 / 9 / rate)
            before_s = min(before_s, after_s / 8)
        length = max(LEAST_SAMPLES, round((before_s + after_s) * rate))
        slack = min(strays_s * rate, length / 4) + length / 64
        return cls(float(rate), length, round(before_s * rate), round(slack), float(min(band, rate / 2)))

    def conform(self, recordings: Sequence[Recording]) -> Conformed:
        """Resample, align and crop. Refuses traces that cannot hold what the model learned from."""
        parts = [self._conform(*each) for each in zip(recordings, _lags_s(recordings), strict=True)]
        missing = np.concatenate([missing for _, missing in parts])
        if any((each.length, each.rate_hz) != (self.length, self.rate_hz) for each in recordings):
            shortest = max(zip(recordings, parts, strict=True), key=lambda each: each[1][1].mean())[0]
            self._check_duration(shortest, 1 - float(np.median(missing)))
        return Conformed(np.concatenate([traces for traces, _ in parts]), missing > _MOST_MISSING)

    def _conform(self, recording: Recording, lags_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if recording.rate_hz < 2 * self.band_hz * 0.999:
            raise InputError(
                f"{recording.name}: a rate of {recording.rate_hz:,.7g} Hz cannot hold the waves of up to "
                f"{self.band_hz:,.0f} Hz that the model learned from. Check the rate, record at "
                f"{np.ceil(2 * self.band_hz):,.0f} Hz or more, or train on traces like these."
            )
        needed = self.length - self.onset
        self._check_duration(recording, recording.length * self.rate_hz / recording.rate_hz / needed)
        recording.check_length()
        traces = _resampled(recording, self.rate_hz)
        late = onsets(traces).round().astype(int) - self.onset
        lags = np.round(lags_s * self.rate_hz).astype(int)
        late = np.where(np.abs(late + lags) <= self.slack, -lags, late)
        if traces.shape[1] == self.length and not late.any():
            return traces, np.zeros(len(traces))
        times = np.arange(self.length) + late[:, None]
        missing = np.maximum(times[:, -1] + 1 - traces.shape[1], 0) / needed
        moved = np.take_along_axis(traces, np.clip(times, 0, traces.shape[1] - 1), axis=1)
        return np.where(times < 0, resting_levels(traces), moved), missing

    def _check_duration(self, recording: Recording, filled: float) -> None:
        if filled < 1 - _MOST_MISSING:
            needed_ms = 1000 * (self.length - self.onset) / self.rate_hz
            raise InputError(
                f"{recording.name}: a trace lasts about {filled * needed_ms:.3g} ms after its onset, and the "
                f"model learned from {needed_ms:.3g} ms. Check the rate, record for longer, or train on "
                "traces like these."
            )


def _lags_s(recordings: Sequence[Recording]) -> list[np.ndarray]:
    """How much later than most each trace starts. A longer pretrigger is no delay of the wave."""
    usual_s = np.quantile(np.concatenate([each.starts_s for each in recordings]), 0.5, method="lower")
    return [each.starts_s - usual_s for each in recordings]


def _resampled(recording: Recording, rate_hz: float) -> np.ndarray:
    ratio = Fraction(rate_hz / recording.rate_hz).limit_denominator(
        max(500, round(50 * recording.rate_hz / rate_hz))
    )
    if ratio == 1:
        return recording.samples
    from scipy.signal import resample_poly  # it takes longer to import than most surveys take to class

    level = resting_levels(recording.samples)
    swings = resample_poly(
        recording.samples - level, *ratio.as_integer_ratio(), axis=1, window=("kaiser", 8.0), padtype="edge"
    )
    return (swings + level).astype(np.float32)


def _band_hz(recordings: Sequence[Recording]) -> float:
    """The frequency below which nearly all the power above the noise lies, each trace counting alike."""
    hertz, power = [], []
    for length, rate in {(each.length, each.rate_hz): None for each in recordings}:
        alike = [each.samples for each in recordings if (each.length, each.rate_hz) == (length, rate)]
        total = sum(power_spectra(each).sum(axis=0, dtype=float) for each in alike) / length
        noise = (1.5 + 8 / np.sqrt(sum(map(len, alike)))) * np.quantile(total, 0.1)
        hertz.append(np.arange(1, length // 2 + 1) * rate / length)
        power.append(np.maximum(total - noise, 0) if np.max(total) > 4 * noise else total)
    return float(
        np.quantile(np.concatenate(hertz), _BAND_POWER, weights=np.concatenate(power), method="inverted_cdf")
    )


def _ringing_s(recordings: Sequence[Recording], starts_s: Sequence[np.ndarray]) -> float:
    """How long after its onset nearly every trace has died down to a twentieth of its peak."""
    spans = []
    for each, start_s in zip(recordings, starts_s, strict=True):
        swing = np.abs(each.samples - resting_levels(each.samples))
        quiet_end = np.argmax(swing[:, ::-1] >= swing.max(axis=1, keepdims=True) / 20, axis=1)
        spans.append(np.maximum(each.length - quiet_end, LEAST_SAMPLES) / each.rate_hz - start_s)
    return max(1.25 * float(np.quantile(np.concatenate(spans), 0.9)), LEAST_SAMPLES / recordings[0].rate_hz)

"""Finding the thickness resonance: of a group of points, and of each."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wayworks.joints.physics.spectra import HERTZ, STEPS_AN_OCTAVE, RingSpectra

CLEAR = 4.0  # times the spectrum around it
FLEXURAL = 0.65  # of the thickness frequency: a plate rings below this only by bending

_LOBE = STEPS_AN_OCTAVE // 4  # steps from a peak to its foot
_ABOVE_NOISE = 4.0
_FAINT_CLEAR, _FAINT_BLURRED = 0.03, 0.25  # of the strongest peak: a fainter one is no fundamental
_RIVAL, _RIVALS_REACH = 0.7, 7 * STEPS_AN_OCTAVE // 4
_CUT_OFF = 1.5


class Echoes(NamedTuple):
    """Each trace's echo, if it has one."""

    hertz: np.ndarray  # NaN where no echo is clear
    clarity: np.ndarray
    is_strongest: np.ndarray  # of the trace's peaks


def find_echoes(spectra: RingSpectra, lowest_hz: np.ndarray | float = 0.0) -> Echoes:
    """Each trace's lowest clear peak, since a plate also rings at about twice and three times that.

    A peak with a rival below it may be the overtone of a blurred echo, and is not taken.
    """
    amplitude = spectra.amplitude
    peaks = _is_peak(amplitude) & spectra.readable & (amplitude > _ABOVE_NOISE * spectra.noise)
    clarity = _clarity(amplitude, peaks)
    heights = amplitude * (peaks & (np.reshape(lowest_hz, (-1, 1)) <= HERTZ))
    clear = (clarity >= CLEAR) & (heights > _FAINT_CLEAR * heights.max(axis=1, keepdims=True))
    rows, steps = np.arange(len(clear)), clear.argmax(axis=1)
    rivals = np.maximum(heights, amplitude * (clarity >= CLEAR))
    rival = _around(rivals, _RIVALS_REACH)[rows, steps, :_RIVALS_REACH].max(axis=1)
    found = clear.any(axis=1) & (rival < _RIVAL * heights[rows, steps])
    is_strongest = amplitude[rows, steps] >= (amplitude * peaks).max(axis=1)
    hertz = np.where(found, _refined(amplitude, steps), np.nan)
    return Echoes(hertz, np.maximum(clarity[rows, steps], CLEAR), is_strongest)


def usual_echo_hz(spectra: RingSpectra) -> float:
    """The thickness frequency of a group's sound concrete, from its median spectrum. NaN if it has no peak.

    Echoes from a slab's sides blur the peak, but the plate is still quiet just below it.
    """
    logs = np.log(spectra.amplitude + 1e-30)
    levels = logs.mean(axis=1, keepdims=True)
    median, noise = (
        np.exp(np.median(each - levels, axis=0))[None] for each in (logs, np.log(spectra.noise + 1e-30))
    )
    peaks = _is_peak(median) & (spectra.readable.mean(axis=0) > 0.5) & (median > 2 * noise)
    below = _around(median, STEPS_AN_OCTAVE)[..., :STEPS_AN_OCTAVE]
    is_cut_off = (median > _CUT_OFF * below.min(axis=2)) & (below.argmin(axis=2) > 0)
    shares = median * peaks / max((median * peaks).max(), 1e-30)
    is_clear = (_clarity(median, peaks) >= CLEAR) & (shares >= _FAINT_CLEAR)
    candidates = is_clear | (is_cut_off & (shares >= _FAINT_BLURRED))
    candidates &= 2 * shares > np.maximum.accumulate(shares, axis=1)  # not the gauge's own faint resonance
    steps = np.argmax(candidates if candidates.any() else shares, axis=1)
    return float(_refined(median, steps)[0]) if peaks.any() else np.nan


def _around(amplitude: np.ndarray, reach: int) -> np.ndarray:
    """(trace, step, neighbouring step), without a copy for each."""
    return sliding_window_view(np.pad(amplitude, ((0, 0), (reach, reach)), "edge"), 2 * reach + 1, axis=1)


def _is_peak(amplitude: np.ndarray) -> np.ndarray:
    near, is_peak = _around(amplitude, _LOBE), np.ones(amplitude.shape, bool)
    for offset in range(1, _LOBE + 1):
        is_peak &= (amplitude > near[..., _LOBE - offset]) & (amplitude > near[..., _LOBE + offset])
    return is_peak


def _clarity(amplitude: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """Each peak over the octave to either side. Their geometric mean is the same for any kind of gauge."""
    near, clarity = _around(amplitude, STEPS_AN_OCTAVE)[peaks], np.zeros(amplitude.shape, np.float32)
    side = STEPS_AN_OCTAVE - _LOBE + 1
    background = np.sqrt(np.median(near[:, :side], axis=1)) * np.sqrt(np.median(near[:, -side:], axis=1))
    clarity[peaks] = amplitude[peaks] / np.maximum(background, amplitude[peaks] / 1000)
    return clarity


def _refined(amplitude: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The frequency at the top of a parabola through each peak and its neighbours."""
    before, top, after = np.log(_around(amplitude, 1)[np.arange(len(steps)), steps].T.astype(float) + 1e-30)
    shift = (after - before) / np.maximum(2 * (2 * top - before - after), 1e-9)
    return HERTZ[steps] * 2 ** (shift.clip(-0.5, 0.5) / STEPS_AN_OCTAVE)

"""The signs of a defect, each in standard deviations from the sound concrete of the point's group."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from wayworks.joints.physics.echoes import usual_echo_hz
from wayworks.joints.physics.spectra import RingSpectra
from wayworks.joints.physics.surface import Surface, peer_groups
from wayworks.joints.traces import Recording, is_dead, onsets, resting_levels

UNUSUAL = 3.0  # standard deviations: a score that stands out
RINGS_LOW, ECHOES_HIGH, LATE = "rings low", "echoes high", "late"

# Bands, as shares of the group's thickness frequency.
_FLEXURE, _THICKNESS, _FLAW_ECHO = (0.2, 0.7), (0.75, 1.4), (1.4, 3.5)
_PLAIN_ECHO_HZ = 8000  # a 25 cm plate's, for a group that shows none
_LEAST_SD_DB = 1.5  # two blows on one spot differ by so much
_MOST_LOUD, _MOST_FROM_NEIGHBOUR = 3.0, 6.0
_HANDICAP = 1.0  # of the signs that scatter most on sound concrete


@dataclass(frozen=True, eq=False)
class Signs:
    """An entry for each point. Dead ones have NaN."""

    spectra: RingSpectra
    surface: Surface
    usual_hz: np.ndarray  # the thickness frequency of the point's group
    arrival_s: np.ndarray  # on the file's clock
    energy_db: np.ndarray
    rings_low: np.ndarray  # the cover over a shallow flaw bends like a drum
    echoes_high: np.ndarray  # a deep flaw returns the wave sooner than the back does
    loud: np.ndarray  # loose cover gives way to the blow, whereas a joint holds the wave back
    late: np.ndarray  # a joint delays the wave

    @classmethod
    def of(cls, recordings: Sequence[Recording], points: pl.DataFrame) -> Self:
        spectra = RingSpectra.of(recordings)
        arrival_s = np.concatenate(
            [onsets(each.samples) / each.rate_hz + each.starts_s for each in recordings]
        )
        energy_db = np.concatenate([_energy_db(each) for each in recordings])
        least_s = 0.5 / min(each.rate_hz for each in recordings)
        columns = np.full((7, len(points)), np.nan)
        for rows, peers in peer_groups(points, ~is_dead(recordings)):
            theirs = spectra.pick(peers)
            usual_hz = usual_echo_hz(theirs)
            low, echo, high = (
                theirs.band_db(*np.multiply(band, np.nan_to_num(usual_hz, nan=_PLAIN_ECHO_HZ)))
                for band in (_FLEXURE, _THICKNESS, _FLAW_ECHO)
            )
            found = (
                np.full(len(peers), usual_hz),
                arrival_s[peers],
                energy_db[peers],
                *(_excess(each, _LEAST_SD_DB) for each in (low - echo, high - echo, energy_db[peers])),
                _excess(arrival_s[peers], least_s),
            )
            columns[:, rows] = np.array(found)[:, np.searchsorted(peers, rows)]
        return cls(spectra, Surface.of(points), *columns)

    @property
    def flaw_score(self) -> np.ndarray:
        """For a flaw under the point. Flaws span several points, so its neighbours have half the say."""
        shifted = np.maximum(self.rings_low, self.echoes_high - _HANDICAP)
        own = (shifted + self.loud.clip(-_MOST_LOUD, _MOST_LOUD) / 2) / np.hypot(1, 0.5)
        near = self.surface.around(np.minimum(own, _MOST_FROM_NEIGHBOUR))
        return np.where(np.isnan(near), own, (own + near) / np.sqrt(2))

    @property
    def joint_score(self) -> np.ndarray:
        """For a joint between hammer and gauge. It is a thin line, so neighbours have no say."""
        return self.late - _HANDICAP - self.loud.clip(-_MOST_LOUD, _MOST_LOUD) / 2

    @property
    def score(self) -> np.ndarray:
        return np.maximum(self.flaw_score, self.joint_score)


def _energy_db(recording: Recording) -> np.ndarray:
    swings = recording.samples - resting_levels(recording.samples)
    return 10 * np.log10(np.einsum("ij,ij->i", swings, swings, dtype=float) / recording.rate_hz + 1e-300)


def _excess(values: np.ndarray, least_sd: float) -> np.ndarray:
    """Defects only raise a sign, so the lower values give the mean and spread, even if half are defects.

    A normal's 10% and 40% points lie 1.28 and 0.25 standard deviations below its mean.
    """
    low, middle = np.quantile(values, [0.1, 0.4])
    spread = max((middle - low) / 1.03, least_sd) * (1 + 8 / len(values))  # few points tell it poorly
    return (values - middle) / spread - 0.25

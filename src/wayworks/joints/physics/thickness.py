"""Thickness from an echo's frequency, as in ASTM C1383, and how sure it is."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from wayworks.joints.physics.echoes import FLEXURAL, find_echoes
from wayworks.joints.physics.signs import Signs

SHAPE_FACTOR = 0.96  # a plate resonates a little below the frequency of a P-wave that goes to and fro
NEAR_USUAL = 1.2  # the ratio within which an echo is the group's own

# Standard deviations, as shares.
GIVEN_SPEED_SD, _SHAPE_SD, _BLUR_SD = 0.015, 0.01, 0.15
_LOWEST_UNEXPECTED_HZ = 2700  # about 70 cm. With nothing to bear it out, a lower peak is likelier bending
_AGREEING = 0.25  # of the clear echoes, since flaws may give most of them
_SCATTER_RATIO, _LEAST_FOR_SCATTER = 1.5, 8
_SDS_OF_80_PERCENT = 1.28


class Speed(NamedTuple):
    """Of P-waves."""

    m_s: float
    sd: float  # as a share

    def echo_hz(self, thickness_m: float) -> float:
        return SHAPE_FACTOR * self.m_s / (2 * thickness_m)


@dataclass(frozen=True, eq=False)
class Readings:
    """Each point's echo. NaN where none is clear."""

    hertz: np.ndarray
    sd: np.ndarray  # as a share
    over_usual: np.ndarray  # its ratio to the group's echo

    @classmethod
    def of(cls, signs: Signs, groups: list[np.ndarray], design_hz: float = 0.0) -> Self:
        """Far below the design's frequency, or one that a group agrees on, a peak is bending and no echo."""
        free = find_echoes(signs.spectra).hertz
        expected_hz, agreed = np.full(len(free), design_hz), []
        for rows in groups:
            near = is_near(free[rows] / signs.usual_hz[rows]).sum()
            if near >= max(_AGREEING * np.isfinite(free[rows]).sum(), 3):
                expected_hz[rows] = design_hz or signs.usual_hz[rows]
                agreed.append(rows)
        lowest_hz = np.where(expected_hz > 0, FLEXURAL * expected_hz, _LOWEST_UNEXPECTED_HZ)
        hertz, clarity, is_strongest = find_echoes(signs.spectra, lowest_hz)
        is_bending = (NEAR_USUAL * hertz < expected_hz) & ~is_strongest  # one of its higher modes
        hertz[is_bending | np.isnan(signs.arrival_s)] = np.nan
        sd = np.hypot(1 / (np.sqrt(12) * signs.spectra.duration_s * hertz), _BLUR_SD / clarity)
        over_usual = np.full(len(free), np.nan)
        for rows in agreed:
            over_usual[rows] = hertz[rows] / signs.usual_hz[rows]
        logs = np.where(is_near(over_usual, _SCATTER_RATIO), np.log(hertz), np.nan)
        from_neighbours = logs - signs.surface.around(logs)
        for rows in agreed:
            sd[rows] = np.maximum(sd[rows], _scatter(logs[rows], from_neighbours[rows]))
        return cls(hertz, sd, over_usual)

    def thickness_m(self, speed: Speed) -> tuple[np.ndarray, np.ndarray]:
        """The thickness, and its uncertainty of two standard deviations."""
        thickness = SHAPE_FACTOR * speed.m_s / (2 * self.hertz)
        return thickness, 2 * thickness * np.sqrt(self.sd**2 + speed.sd**2 + _SHAPE_SD**2)

    def speed(self, rows: np.ndarray, thickness_m: float) -> Speed:
        """From points of known thickness, which have echoes."""
        of_median = float(np.median(self.sd[rows])) * min(1.25 / np.sqrt(len(rows)), 1)
        m_s = 2 * thickness_m * float(np.median(self.hertz[rows])) / SHAPE_FACTOR
        between_groups = np.nan_to_num(np.log(self.hertz[rows] / self.over_usual[rows]).std())
        return Speed(m_s, float(np.linalg.norm([of_median, between_groups, GIVEN_SPEED_SD])))


def is_near(ratios: np.ndarray, most: float = NEAR_USUAL) -> np.ndarray:
    """Whether each ratio is within a factor of `most` of 1."""
    return (ratios < most) & (ratios > 1 / most)


def _scatter(logs: np.ndarray, from_neighbours: np.ndarray) -> float:
    """How much echoes differ from one point to the next, as the sides of a small slab make them."""
    gaps = from_neighbours[~np.isnan(from_neighbours)]
    if len(gaps) < _LEAST_FOR_SCATTER:
        gaps = np.diff(logs[~np.isnan(logs)]) / np.sqrt(2)
    return (
        float(np.quantile(np.abs(gaps), 0.8)) / _SDS_OF_80_PERCENT if len(gaps) >= _LEAST_FOR_SCATTER else 0.0
    )

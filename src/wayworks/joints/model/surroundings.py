"""What the rest of a survey says about each of its points. It needs no labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from wayworks.joints.physics.signs import Signs
from wayworks.joints.physics.surface import LEAST_IN_GROUP, Surface, peer_groups

_MOST_SD = 6.0


@dataclass(frozen=True, eq=False)
class Surroundings:
    """What the rest of a survey says about each point."""

    contrasts: np.ndarray  # how each point differs from its group's baseline, and its signs of a defect
    score: np.ndarray  # of screening
    group: np.ndarray  # -1 for a dead point, or one with too few others to compare with
    is_baseline: np.ndarray  # the half of each group that screens as soundest
    surface: Surface

    @classmethod
    def of(cls, envelopes: np.ndarray, signs: Signs, points: pl.DataFrame) -> Self:
        score = signs.score
        shown = np.column_stack([signs.rings_low, signs.echoes_high, signs.loud, signs.late])
        contrasts = np.column_stack([envelopes, signs.energy_db, shown.clip(-_MOST_SD, _MOST_SD)])
        features, width = contrasts.copy(), envelopes.shape[1] + 1
        group, is_baseline = np.full(len(score), -1), np.zeros(len(score), bool)
        for number, (rows, peers) in enumerate(peer_groups(points, ~np.isnan(score))):
            if len(peers) >= LEAST_IN_GROUP:
                limit = np.median(score[peers])
                contrasts[rows, :width] -= features[peers[score[peers] <= limit], :width].mean(axis=0)
                group[rows], is_baseline[rows] = number, score[rows] <= limit
        return cls(
            np.nan_to_num(contrasts), score.clip(-_MOST_SD, _MOST_SD), group, is_baseline, signs.surface
        )

    def pick(self, rows: np.ndarray, points: pl.DataFrame) -> Self:
        """Only these rows of the points. Their contrasts still come from the whole survey."""
        columns = (self.contrasts, self.score, self.group, self.is_baseline)
        contrasts, score, group, is_baseline = (each[rows] for each in columns)
        return type(self)(contrasts, score, group, is_baseline, Surface.of(points[rows]))

"""From the members' scores to probabilities: for a trace alone, within its group, and among neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wayworks.joints.model.members import softmax
from wayworks.joints.model.surroundings import Surroundings
from wayworks.joints.physics.surface import Surface

Scores = Mapping[str, np.ndarray]  # each kind of member's mean

_LEAST_LIKE_BASELINE = 0.2
_LIKE_GRID = 1.5


@dataclass(frozen=True)
class Blend:
    """A weight for each kind of member, and an offset for each class."""

    weights: Mapping[str, float]
    offsets: Sequence[float]

    def logits(self, scores: Scores) -> np.ndarray:
        return np.sum([weight * scores[kind] for kind, weight in self.weights.items()], axis=0) + self.offsets


@dataclass(frozen=True)
class SecondOpinion:
    """The class that screening alone suggests. Few cores can teach every member the same accident."""

    means: Sequence[float]  # of each class's screening scores
    spread: float
    share: float  # of the probability, which falls as the cores grow

    def mixed(self, logits: np.ndarray, score: np.ndarray) -> np.ndarray:
        own = softmax(-np.square((score[:, None] - self.means) / self.spread) / 2)
        return np.log((1 - self.share) * softmax(logits) + self.share * own + 1e-12)


@dataclass(frozen=True)
class Links:
    """How a point's class goes with its neighbours', as a crack's edge lies between crack and sound."""

    gain: float  # of the point's own logits
    matrix: Sequence[Sequence[float]]  # from `link_inputs` to each class's logit
    step_m: float  # of the grid that it was learned on. It says nothing of another.

    def applied(self, logits: np.ndarray, surface: Surface) -> np.ndarray:
        inputs, ratio = link_inputs(logits, surface), surface.spacing_m / self.step_m
        holds = ~np.isnan(inputs).any(axis=1) & (ratio < _LIKE_GRID) & (ratio > 1 / _LIKE_GRID)
        return np.where(holds[:, None], self.gain * logits + inputs @ np.array(self.matrix), logits)


def link_inputs(logits: np.ndarray, surface: Surface) -> np.ndarray:
    """Each point's probabilities, then the mean of its neighbours'."""
    chances = softmax(logits)
    return np.hstack([chances, surface.around(chances)])


@dataclass(frozen=True)
class Calibration:
    """Each point gets the fullest stage that its survey supports."""

    alone: Blend
    in_group: Blend | None = None
    baseline: int = 0  # the class of the points that screened as soundest in training
    second_opinion: SecondOpinion | None = None
    links: Links | None = None

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        kinds = {"alone": Blend, "in_group": Blend, "second_opinion": SecondOpinion, "links": Links}
        parts: dict[str, Any] = {name: stored[name] and kind(**stored[name]) for name, kind in kinds.items()}
        return cls(baseline=stored["baseline"], **parts)

    def logits(self, scores: Scores, surroundings: Surroundings | None) -> np.ndarray:
        logits = self.alone.logits(scores)
        if surroundings is None:
            return logits
        if self.in_group:
            within = self.in_group.logits(scores)
            if self.second_opinion:
                within = self.second_opinion.mixed(within, surroundings.score)
            logits = np.where(self._has_baseline(logits, surroundings)[:, None], within, logits)
        return self.links.applied(logits, surroundings.surface) if self.links else logits

    def _has_baseline(self, logits: np.ndarray, surroundings: Surroundings) -> np.ndarray:
        """In a group that is defective throughout, no point differs from the rest, and all would pass."""
        group, is_baseline = surroundings.group + 1, surroundings.is_baseline
        alike = np.bincount(group, is_baseline & (logits.argmax(axis=1) == self.baseline))
        return (alike > _LEAST_LIKE_BASELINE * np.bincount(group, is_baseline))[group]

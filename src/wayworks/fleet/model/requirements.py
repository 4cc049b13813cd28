"""What every run must do, with the defaults filled in."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from wayworks.common.errors import InputError
from wayworks.fleet.model.formation import Formation, nearest_pair
from wayworks.fleet.settings import Scenario

_USUAL_PEAK = 10  # tolerances
_USUAL_COLLISION_M = 0.2
_LEAST_HELD = 0.2  # of the flight, or a formation that only comes together at the end could pass


@dataclass(frozen=True, kw_only=True)
class Requirements:
    """What a run must meet, and how surely, with the defaults filled in."""

    tolerance: float
    peak_error: float
    in_formation: float
    settle_steps: int | None  # for forming up, at the start of each leg. With none, half the leg if needed.
    least_separation: float  # 0 where followers share a place, as in plain consensus
    first_body: int  # the first agent that can collide
    reliability: float
    confidence: float

    @classmethod
    def of(cls, scenario: Scenario, formation: Formation, positions: tuple[int, ...], steps: int) -> Self:
        given, first = scenario.requirements, int(scenario.leader.virtual)
        settle_steps = None if given.settle_s is None else round(given.settle_s / scenario.step_s)
        legs = np.diff([*formation.legs, steps])
        judged = (legs - (legs / 2 if settle_steps is None else settle_steps)).clip(min=0).sum() / steps
        if judged * given.in_formation < _LEAST_HELD:
            raise InputError(
                f"These requirements ask for the formation in only {judged * given.in_formation:.0%} of the "
                f"flight, and the least is {_LEAST_HELD:.0%}. Shorten settle_s, or raise in_formation."
            )

        def gap_m(first: int) -> float:
            return min(nearest_pair(each[:, positions], first=first)[0] for each in formation.legs.values())

        least_m = max(given.collision_m or 0, scenario.separation.distance_m if scenario.separation else 0)
        if not least_m:
            # A leader whose place a follower shares can be no vehicle.
            first = 1 if not gap_m(first) and 0 < gap_m(1) < math.inf else first
            least_m = min(_USUAL_COLLISION_M, gap_m(first) / 2)
        return cls(
            tolerance=scenario.tolerance,
            peak_error=given.peak_error or _USUAL_PEAK * scenario.tolerance,
            in_formation=given.in_formation,
            settle_steps=settle_steps,
            least_separation=float(least_m),
            first_body=first,
            reliability=given.reliability,
            confidence=given.confidence,
        )

    @property
    def runs_needed(self) -> int:
        """The fewest that show the reliability, if none of them fails."""
        return math.ceil(math.log(1 - self.confidence) / math.log(self.reliability) - 1e-9)

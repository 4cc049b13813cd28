"""The verdict on a flight as specified: which runs meet the requirements, and what that shows of all."""

from dataclasses import dataclass
from typing import Any, Literal

from wayworks.fleet.model import Mission
from wayworks.fleet.onboard.rules import SLACK_M

Outcome = Literal["passes", "fails", "undecided"]

# How a run can fall short. One of the first three fails the flight, however many runs are good.
FAULTS = {
    "diverged": "the errors run away",
    "separation": "vehicles come too near",
    "fence": "a vehicle crosses the floor, the fence or an obstacle",
    "speed": "a vehicle is over the speed limit",
    "peak_error": "the peak error is too large",
    "in_formation": "the formation is not held for long enough",
}
_FATAL = ("diverged", "separation", "fence")


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The outcome, and the counts and bounds that it rests on."""

    outcome: Outcome
    runs: int
    met: int  # runs with no fault
    faults: dict[str, int]  # the runs with each, if any
    least_reliability: float  # the share of all flights that meet the requirements, at the confidence
    most_reliability: float


def faults_of(mission: Mission, figures: dict[str, Any]) -> list[str]:
    """Of one run, as keys of `FAULTS`."""
    if figures["diverged_s"] is not None:
        return ["diverged"]
    required, gap_m, clearance_m = (
        mission.requirements,
        figures["least_separation"],
        figures["least_clearance"],
    )
    found = {
        "separation": gap_m is not None and gap_m < required.least_separation * (1 - 1e-9),
        "fence": clearance_m is not None and clearance_m < -SLACK_M,
        "speed": figures["top_speed"] > mission.limits.speed_limit,
        "peak_error": figures["peak_error"] > required.peak_error,
        "in_formation": figures["in_formation"] < required.in_formation,
    }
    return [name for name, is_found in found.items() if is_found]


def judge(mission: Mission, runs: list[dict[str, Any]]) -> Verdict:
    """By Clopper and Pearson's exact bounds, each one-sided. With nothing random, one run shows all."""
    from scipy.special import betaincinv

    required, faults = mission.requirements, [faults_of(mission, each) for each in runs]
    met, missed = faults.count([]), len(runs) - faults.count([])
    least = most = met / len(runs)
    if mission.is_random:
        least = float(betaincinv(met, missed + 1, 1 - required.confidence)) if met else 0.0
        most = float(betaincinv(met + 1, missed, required.confidence)) if missed else 1.0
    counts = {name: count for name in FAULTS if (count := sum(name in each for each in faults))}
    outcome = "passes" if least >= required.reliability - 1e-12 else "undecided"
    if most <= required.reliability + 1e-12 or any(name in counts for name in _FATAL):
        outcome = "fails"
    return Verdict(
        outcome=outcome,
        runs=len(runs),
        met=met,
        faults=counts,
        least_reliability=least,
        most_reliability=most,
    )

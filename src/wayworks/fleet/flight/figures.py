"""One run's figures, from its tallies and its worst error at each step."""

from typing import Any

import numpy as np

from wayworks.fleet.flight.records import Run
from wayworks.fleet.model import Mission

COUNTS = ("saturated", "filtered", "unsafe", "lost")  # of vehicle-steps


def figures_of(mission: Mission, run: Run, done: int) -> dict[str, Any]:
    """Of a run that diverged before all its steps were `done`, only when it did."""
    tally, mse = run.tallies[0], run.sums[1, 1:] / max(done, 1)
    figures = {
        "consensus_s": _consensus_s(mission, run.worst[:, 0]),
        "state_consensus_s": _consensus_s(mission, np.maximum(*run.worst.T)),
        **_formation_keeping(mission, run.worst[:, 0]),
        "rms_error": float(np.sqrt(mse[:, mission.dynamics.positions].sum(axis=1).mean())),
        "mse": float(mse.mean()),
        **{name: float(tally[name]) for name in ("cost", "effort", "peak_input", "top_speed")},
        "least_separation": float(tally["least_separation"]) if len(run.order) > 1 else None,
        "least_clearance": float(tally["least_clearance"]) if mission.limits.bounds_space else None,
        "messages_saved": float(1 - tally["sent"] / tally["offered"]) if tally["offered"] else 0.0,
        **{f"{name}_steps": int(tally[name]) for name in COUNTS},
    }
    if done > mission.steps:
        return figures | {"diverged_s": None}
    return dict.fromkeys(figures) | {"diverged_s": round(done * mission.dynamics.step_s, 9)}


def _consensus_s(mission: Mission, worst: np.ndarray) -> float | None:
    outside = np.flatnonzero(worst > mission.scenario.tolerance)
    if mission.steps in outside[-1:]:
        return None
    return round(mission.dynamics.step_s * (int(outside.max(initial=-1)) + 1), 9)


def _formation_keeping(mission: Mission, worst: np.ndarray) -> dict[str, float]:
    """While a leg forms up, an error counts only by how far it outgrows the first."""
    required, peak, held, judged = mission.requirements, 0.0, 0, 0
    for leg in np.split(worst, list(mission.formation.legs)[1:]):
        settle = required.settle_steps
        if settle is None:
            settle = len(leg) // 2 if leg[0] > required.tolerance else 0
        peak = max(peak, leg[:settle].max(initial=0) - leg[0], leg[settle:].max(initial=0))
        held, judged = held + np.count_nonzero(leg[settle:] <= required.tolerance), judged + len(leg[settle:])
    return {"peak_error": float(peak), "in_formation": float(held / max(judged, 1))}

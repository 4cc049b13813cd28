"""What a scenario's flights assume, in words."""

import numpy as np

from wayworks.common.errors import counted, listed
from wayworks.fleet.model import Mission


def describe(mission: Mission) -> dict[str, list[str]]:
    """Sentences for the summary's `assumptions`, by topic."""
    scenario, links = mission.scenario, mission.links
    plant = "RotorPy's Crazyflies" if scenario.vehicle.plant == "quadrotor" else "the scenario's own model"
    bursts = f", in outages of {links.burst_s:g} s on average" * bool(links.burst_s)
    sentences = [
        f"These are simulated flights of {plant}, for {mission.steps * scenario.step_s:,g} s in steps of "
        f"{scenario.step_s:g} s.",
        f"Consensus is when every follower stays within {scenario.tolerance:g} of its place, to the end.",
        f"Messages are sent every {links.period_steps * scenario.step_s:g} s and take "
        f"{links.delay_steps * scenario.step_s:g} s, and {links.loss:.0%} are lost{bursts}. News of the "
        "leader crosses one link at a time.",
        "Effort is ∫u², summed over the followers. Cost is ∫(eᵀQe + uᵀRu).",
    ]
    return {"Flights": sentences, "Safety": _safeguards(mission)}


def _safeguards(mission: Mission) -> list[str]:
    limits, separation, axes = mission.limits, mission.separation, len(mission.dynamics.positions)
    floor_m = limits.fence[0, -1]
    kept = [f"above a floor at {floor_m:g} m"] * bool(axes == 3 and floor_m > -np.inf)
    kept += ["inside the fence"] * bool(np.isfinite(limits.fence).all())
    kept += [f"clear of {counted(len(limits.obstacles), 'obstacle')}"] * bool(len(limits.obstacles))
    kept += [f"under {limits.speed_limit:g} m/s"] * (limits.speed_limit < np.inf)
    kept += ["from reversing"] * bool(mission.formation.direction)
    if separation:
        kept.append(f"{separation.aimed_m:.3g} m from every vehicle within {separation.sensing_m:.3g} m")
    return [
        f"The filter keeps each follower {listed(kept)}." if kept else "No safety filter acts.",
        f"Under lqr with relay or a policy, a follower that hears nothing for {mission.links.timeout_s:g} s "
        "brakes and holds.",
    ]

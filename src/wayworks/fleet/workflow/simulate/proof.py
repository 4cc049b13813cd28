"""The proof that stands beside the verdict, and just what it covers."""

from typing import Any

from wayworks.fleet.control import Controller
from wayworks.fleet.model import Mission
from wayworks.fleet.stability import certify_loop

QUICK_STATES, MOST_STATES = 100, 640  # of a group of followers that influence one another


def proof(
    mission: Mission, controller: Controller, figures: dict[str, Any], most_states: int
) -> dict[str, Any]:
    """`linear_loop` is the finding, and `proof_omits` what the flight has and the proof does not."""
    if not controller.is_fixed_linear:
        return {"linear_loop": None, "decay_per_s": None, "proof_covers_links": False, "proof_omits": []}
    certificate = certify_loop(mission, controller, most_states=most_states)
    if certificate.finding == "stable":  # in Euler steps, and it must be so for the true vehicle too
        exact = certify_loop(mission, controller, most_states=most_states, continuous=True)
        certificate = certificate if exact.finding == "stable" else exact
    links = mission.links
    omitted = {
        "saturation": figures["saturated_steps"],
        "the safety filter": figures["filtered_steps"],
        "holding when the link is lost": figures["lost_steps"],
        "delayed, lost or sparse messages": not certificate.covers_links
        and (links.delay_steps or links.loss or links.period_steps > 1),
        "the nonlinear term along the path": mission.dynamics.sine and mission.leader_moves,
        "the quadrotors' own dynamics": mission.scenario.vehicle.plant == "quadrotor",
        "the unicycles' headings": mission.dynamics.look_ahead_m,
    }
    return {
        "linear_loop": certificate.finding,
        "decay_per_s": certificate.decay_per_s,
        "proof_covers_links": certificate.covers_links,
        "proof_omits": [name for name, is_there in omitted.items() if is_there],
    }

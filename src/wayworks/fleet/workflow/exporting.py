"""The scenario's controller as a policy to take on board, with no training."""

from dataclasses import dataclass
from typing import Any

from wayworks.common.errors import InputError
from wayworks.fleet.model import Mission
from wayworks.fleet.onboard import Policy
from wayworks.fleet.options import FlightOptions
from wayworks.fleet.workflow import flying


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ExportResult:
    policy: Policy
    summary: dict[str, Any]


def run_export(mission: Mission, policy: Policy | None, options: FlightOptions) -> ExportResult:
    controller = flying.prepared(mission, policy, options)
    if controller.gains is not None:
        name = "lqr with no relay" if controller.name == "lqr" else controller.name
        raise InputError(f"{name} does not run on board. Export lqr with relay, or a trained policy.")
    summary = {
        "controller": controller.name,
        "followers": mission.links.followers,
        "step_s": mission.dynamics.step_s,
        "timeout_s": mission.links.timeout_s,
        "findings": list(mission.findings),
        "assumptions": {"Safety": flying.describe(mission)["Safety"]},
    }
    return ExportResult(policy=controller.policy, summary=summary)

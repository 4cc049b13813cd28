"""The scenario's controller as a policy to take on board, with no training."""

from wayworks.common.errors import InputError
from wayworks.common.results import files_among
from wayworks.fleet.model import Mission
from wayworks.fleet.options import ExportOptions
from wayworks.fleet.results import Export
from wayworks.fleet.settings import Scenario
from wayworks.fleet.workflow.shared.assumptions import describe
from wayworks.fleet.workflow.shared.controllers import prepare_controller, with_controller


def run_export(options: ExportOptions) -> Export:
    scenario, policy = with_controller(Scenario.opened(options.scenario), options.controller)
    mission = Mission.of(scenario, options.reading, options.seed)
    controller = prepare_controller(mission, policy, options.seed)
    if controller.gains is not None:
        name = "lqr with no relay" if controller.name == "lqr" else controller.name
        raise InputError(f"{name} does not run on board. Export lqr with relay, or a trained policy.")
    summary = {
        "controller": controller.name,
        "followers": mission.links.followers,
        "step_s": mission.dynamics.step_s,
        "timeout_s": mission.links.timeout_s,
        "findings": list(mission.findings),
        "assumptions": {"Safety": describe(mission)["Safety"]},
    }
    return Export(
        policy=controller.policy, summary=summary, inputs=(*options.files, *files_among(scenario.files))
    )

"""The fleet verbs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

from wayworks.common.errors import chosen
from wayworks.common.files import PathLike
from wayworks.common.results import files_among, write_starters
from wayworks.common.settings import Keywords
from wayworks.fleet import example
from wayworks.fleet.model import Mission
from wayworks.fleet.onboard import Policy
from wayworks.fleet.options import CompareOptions, FlightOptions
from wayworks.fleet.report import Comparison, Export, Simulation, Training
from wayworks.fleet.settings import CONTROLLERS, Scenario
from wayworks.fleet.workflow.comparing import run_comparison, run_training
from wayworks.fleet.workflow.exporting import run_export
from wayworks.fleet.workflow.simulating import run_simulation

AnyScenario = PathLike | Mapping[str, Any] | Scenario


class FlightKeywords(Keywords, total=False):
    """Each stands in for the scenario's own."""

    controller: PathLike | Policy | Training | None
    """One of "lqr", "policy", "mpc", "nn-mpc", "gains" or "event"; or what `train` returned, or its file."""
    network: str | None
    """For "nn-mpc": "fitnet", "feedforward", "cascade" or "recurrent" (Elman)."""
    plant: str | None
    """The scenario's "model", or RotorPy's "quadrotor" plant."""
    runs: int | None


def simulate(scenario: AnyScenario, **keywords: Unpack[FlightKeywords]) -> Simulation:
    """Fly many sequences of links, and give a verdict on the scenario's requirements.

    Args:
        scenario: A scenario file, or its keys.
        keywords: See `FlightKeywords`.

    Raises:
        InputError: With the place, the problem and the remedy.
    """
    return _flown(scenario, is_thorough=False, **keywords)


def certify(scenario: AnyScenario, *, margins: bool = True, **keywords: Unpack[FlightKeywords]) -> Simulation:
    """Like `simulate`, with enough runs for a verdict, and the proof for far larger fleets.

    For a flight that passes on the model, it also finds the `margins`: the most delay and loss that it bears.
    """
    return _flown(scenario, is_thorough=True, margins=margins, **keywords)


def export(
    scenario: AnyScenario,
    *,
    controller: PathLike | Policy | Training | None = None,
    **keywords: Unpack[Keywords],
) -> Export:
    """The scenario's controller and safety filter, to run on board. `lqr` needs no training."""
    options = FlightOptions.given(**keywords)
    mission, policy = _mission(scenario, controller, options)
    inputs = files_among(scenario, controller, mission.scenario.files)
    return Export(**vars(run_export(mission, policy, options)), inputs=inputs)


def train(
    scenario: AnyScenario,
    *,
    rounds: int = 200,
    runs: int | None = None,
    **keywords: Unpack[Keywords],
) -> Training:
    """Train one small network for every follower, and score it beside LQR with relay."""
    options = FlightOptions.given(rounds=rounds, runs=runs, **keywords)
    settings = Scenario.opened(scenario)
    result = run_training(Mission.of(settings, options.reading, options.seed), options)
    return Training(**vars(result), inputs=files_among(scenario, settings.leader.path))


def compare(
    scenario: AnyScenario | None = None,
    *,
    seeds: int = 20,
    **keywords: Unpack[Keywords],
) -> Comparison:
    """Fly every controller on the same links: on your scenario, or on the paper's."""
    options = CompareOptions.given(seeds=seeds, **keywords)
    settings = Scenario.opened(example.REFERENCE if scenario is None else scenario)
    result = run_comparison(
        Mission.of(settings, options.reading, options.seed), options, is_reference=scenario is None
    )
    return Comparison(**vars(result), inputs=files_among(scenario, settings.files))


def demo(**keywords: Unpack[FlightKeywords]) -> Simulation:
    """Simulate the paper's scenario."""
    return simulate(example.REFERENCE, **keywords)


def init(folder: PathLike) -> list[Path]:
    """Write `reference.toml` and `drones.toml`. Nothing is ever overwritten."""
    return write_starters(
        folder, {path.name: path.read_bytes() for path in (example.REFERENCE, example.DRONES)}
    )


def _flown(
    scenario: AnyScenario, *, is_thorough: bool, controller: Any = None, **keywords: Any
) -> Simulation:
    options = FlightOptions.given(**keywords)
    mission, policy = _mission(scenario, controller, options)
    result = run_simulation(mission, policy, options, is_thorough=is_thorough)
    return Simulation(**vars(result), inputs=files_among(scenario, controller, mission.scenario.files))


def _mission(scenario: AnyScenario, controller: Any, options: FlightOptions) -> tuple[Mission, Policy | None]:
    """With the options in place of the scenario's own; and the policy, if `controller` is one."""
    settings, policy = Scenario.opened(scenario), None
    controller = controller or (options.network and "nn-mpc")
    if isinstance(controller, str) and not (Path(controller).suffix or Path(controller).is_file()):
        settings = settings.changed(
            "controller", name=chosen({name: name for name in CONTROLLERS}, controller, "--controller")
        )
    elif controller is not None:
        policy = controller.policy if isinstance(controller, Training | Export) else controller
        policy = policy if isinstance(policy, Policy) else Policy.load(policy)
        settings = settings.changed("controller", name="policy")
    settings = settings.changed("controller", network=options.network or settings.controller.network)
    settings = settings.changed("vehicle", plant=options.plant or settings.vehicle.plant)
    return Mission.of(settings, options.reading, options.seed), policy

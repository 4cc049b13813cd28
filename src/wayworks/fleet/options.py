"""Each command's options, declared once for the command line and the API."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

from wayworks.common.declared import InputFile, NameOrFile, Option, ReadOptions, RunOptions, Seed
from wayworks.fleet.choices import MAX_RUNS, NetworkName, PlantName

if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from wayworks.common.files import PathLike
    from wayworks.fleet.onboard import Policy
    from wayworks.fleet.results import Export, Training
    from wayworks.fleet.settings import Scenario

USUAL_ROUNDS = 200
_OWN = "the scenario's"

Runs = Annotated[int | None, Option("Sequences of links to fly.", "N", _OWN, ge=1, le=MAX_RUNS)]


@dataclass(frozen=True, kw_only=True, eq=False)
class ScenarioOptions(ReadOptions):
    """A scenario, and how to read the leader's path that it names."""

    scenario: Annotated[
        "PathLike | Mapping[str, Any] | Scenario",
        InputFile("A scenario file; init writes two.", "SCENARIO", position="one"),
    ] = field(kw_only=False)


@dataclass(frozen=True, kw_only=True, eq=False)
class DemoOptions(RunOptions):
    """Those of `demo`, which `simulate` has too. Each stands in for the scenario's own."""

    controller: Annotated[
        "PathLike | Policy | Training | Export | None",
        NameOrFile("lqr, policy, mpc, nn-mpc, gains, event, or a policy from train or export.", "C", _OWN),
    ] = None
    network: Annotated[
        NetworkName | None, Option("For nn-mpc: fitnet, feedforward, cascade or recurrent.", "N", _OWN)
    ] = None
    runs: Runs = None


@dataclass(frozen=True, kw_only=True, eq=False)
class SimulateOptions(DemoOptions, ScenarioOptions):
    """Those of `simulate`."""

    plant: Annotated[
        PlantName | None, Option("The scenario's model, or RotorPy's quadrotor.", unless_given=_OWN)
    ] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class CertifyOptions(SimulateOptions):
    """Those of `certify`."""

    margins: Annotated[bool, Option("Find the most delay and loss that it bears.")] = True


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainOptions(RunOptions, ScenarioOptions):
    """Those of `train`."""

    rounds: Annotated[int, Option("Rounds of training.", "N", ge=1, le=100_000)] = USUAL_ROUNDS
    runs: Runs = None


@dataclass(frozen=True, kw_only=True, eq=False)
class ExportOptions(ScenarioOptions):
    """Those of `export`."""

    controller: Annotated[
        "PathLike | Policy | Training | Export | None",
        NameOrFile("lqr, policy, or a policy from train or export.", "C", _OWN),
    ] = None
    seed: Seed = 0


@dataclass(frozen=True, kw_only=True, eq=False)
class CompareOptions(RunOptions, ReadOptions):
    """Those of `compare`."""

    scenario: Annotated[
        "PathLike | Mapping[str, Any] | Scenario | None",
        InputFile("Your scenario file.", "SCENARIO", "the paper's", position="one"),
    ] = field(default=None, kw_only=False)
    seeds: Annotated[int, Option("How many times to repeat it, for the spread.", "N", ge=2, le=1000)] = 20

"""Each command's options, declared once for the command line and the API."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Annotated, Literal

from wayworks.common.declared import (
    DateOrder,
    Host,
    InputFile,
    NameOrFile,
    Option,
    Port,
    ReadOptions,
    RunOptions,
    Seed,
    Token,
)

if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from wayworks.common.files import PathLike
    from wayworks.common.tables import Reading, Source
    from wayworks.edge.learning.trained import Policy
    from wayworks.edge.policies import Function
    from wayworks.edge.results import Training
    from wayworks.edge.settings import Scenario

_NODES = InputFile("A table of id, position, bandwidth_mhz and cpu_ghz.", position="flag")
_TASKS = InputFile("A table of id, position, data_mbit, megacycles and cpu_ghz.", position="flag")
_OWN = "the scenario's"

Rounds = Annotated[int, Option("Rounds of training, of 20 updates each.", "N", ge=1, le=100_000)]
TimeLimit = Annotated[
    float, Option("Then the best decision so far is given, with its gap.", "SECONDS", gt=0, le=86_400)
]


@dataclass(frozen=True, kw_only=True, eq=False)
class SlotOptions(ReadOptions):
    """What `decide` and `serve` share."""

    policy: Annotated[
        "PathLike | Policy | Training",
        NameOrFile("solver, greedy, local, edge, exhaustive, or a policy from train.", "P"),
    ] = "solver"
    scenario: Annotated[
        "PathLike | Mapping[str, Any] | Scenario | None",
        InputFile("A scenario, for its radio, its usual node, energy_of and cost_weight_s."),
    ] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class DecideOptions(SlotOptions):
    """Those of `decide`."""

    nodes: Annotated["Source", _NODES] = field(kw_only=False)
    tasks: Annotated["Source", _TASKS] = field(kw_only=False)
    losses: Annotated["Source | None", InputFile("Measured links: task, node and loss_db.")] = None
    time_limit: TimeLimit = 10
    seed: Seed = 0


@dataclass(frozen=True, kw_only=True, eq=False)
class ServeOptions(SlotOptions):
    """Those of `serve`. Its nodes and its time limit are for requests that bring none."""

    nodes: Annotated["Source | None", _NODES] = field(default=None, kw_only=False)
    time_limit: TimeLimit = 1
    host: Host = "127.0.0.1"
    port: Port = 8422
    token: Token = None


@dataclass(frozen=True, kw_only=True, eq=False)
class TraceOptions(ReadOptions):
    """How to read the tables that a scenario names, whose trace may hold dates."""

    date_order: DateOrder = None

    @property
    def reading(self) -> "Reading":
        return replace(super().reading, date_order=self.date_order)


@dataclass(frozen=True, kw_only=True, eq=False)
class DemoOptions(RunOptions):
    """Those of `demo`, which `simulate` has too."""

    policy: Annotated[
        "PathLike | Policy | Training | Function | None",
        NameOrFile(
            "learned, rule, solver, greedy, local, edge, exhaustive, or a policy from train.",
            "P",
            "learned for tight deadlines in real time, else solver",
        ),
    ] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class SimulateOptions(DemoOptions, TraceOptions):
    """Those of `simulate`. Each stands in for the scenario's own."""

    scenario: Annotated[
        "PathLike | Mapping[str, Any] | Scenario",
        InputFile("A scenario file; init writes one.", "SCENARIO", position="one"),
    ] = field(kw_only=False)
    slots: Annotated[int | None, Option("How many slots to run.", "N", _OWN, ge=1, le=1_000_000)] = None
    sweep: Annotated[
        Literal["nodes", "capacity", "bandwidth", "cpu"] | None,
        Option("Find the least nodes, capacity, bandwidth or cpu that meets the target.", "OVER"),
    ] = None
    late_target: Annotated[
        float | None, Option("The share of tasks that may be late in a sweep.", "SHARE", "0.05", ge=0, le=1)
    ] = None
    seeds: Annotated[int | None, Option("Runs of each network in a sweep.", "N", "5", ge=2, le=100)] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainOptions(RunOptions, TraceOptions):
    """Those of `train`."""

    scenario: Annotated[
        "PathLike | Mapping[str, Any] | Scenario | None",
        InputFile("The scenario file to learn on.", "SCENARIO", "the paper's", position="one"),
    ] = field(default=None, kw_only=False)
    method: Annotated[
        Literal["cem", "edrl-device", "edrl", "ddpg"] | None,
        Option("cem, edrl-device, the paper's edrl, or its ddpg.", "M", "cem, or edrl-device on slots"),
    ] = None
    devices: Annotated[
        int | None,
        Option(
            "To train with. The policy then decides for any number.", "N", f"{_OWN}, or 10", ge=1, le=1000
        ),
    ] = None
    rounds: Rounds = 200


@dataclass(frozen=True, kw_only=True, eq=False)
class CompareOptions(RunOptions):
    """Those of `compare`."""

    seeds: Annotated[int, Option("How many times to train each learner.", "N", ge=1, le=100)] = 3
    rounds: Rounds = 200
    cases: Annotated[int, Option("Slots behind each point, for each seed.", "N", ge=1, le=10_000)] = 40

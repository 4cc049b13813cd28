"""The options of the edge commands, checked alike from Python and from the command line."""

from typing import Annotated, Literal

from pydantic import Field

from wayworks.common.settings import Lowered, ReadOptions, RunOptions

TimeLimit = Annotated[float, Field(gt=0, le=86_400)]
Rounds = Annotated[int, Field(ge=1, le=100_000)]


class DecideOptions(RunOptions, ReadOptions):
    time_limit: TimeLimit = 10


class SimulateOptions(RunOptions, ReadOptions):
    slots: Annotated[int | None, Field(ge=1, le=1_000_000)] = None
    sweep: Annotated[Literal["nodes", "capacity", "bandwidth", "cpu"] | None, Lowered] = None
    late_target: Annotated[float | None, Field(ge=0, le=1)] = None
    seeds: Annotated[int | None, Field(ge=2, le=100)] = None


class TrainOptions(RunOptions, ReadOptions):
    method: Annotated[Literal["edrl-device", "edrl", "ddpg", "cem"] | None, Lowered] = None
    devices: Annotated[int | None, Field(ge=1, le=1000)] = None
    rounds: Rounds = 200


class CompareOptions(RunOptions):
    seeds: Annotated[int, Field(ge=1, le=100)] = 3
    rounds: Rounds = 200
    cases: Annotated[int, Field(ge=1, le=10_000)] = 40

"""The options of the fleet commands, checked alike from Python and from the command line."""

from typing import Annotated

from pydantic import Field

from wayworks.common.settings import ReadOptions, RunOptions
from wayworks.fleet.settings import MAX_RUNS, NetworkName, PlantName


class FlightOptions(RunOptions, ReadOptions):
    network: NetworkName | None = None
    plant: PlantName | None = None
    runs: Annotated[int | None, Field(ge=1, le=MAX_RUNS)] = None
    margins: bool = False
    rounds: Annotated[int, Field(ge=1, le=100_000)] = 200


class CompareOptions(FlightOptions):
    seeds: Annotated[int, Field(ge=2, le=1000)] = 20

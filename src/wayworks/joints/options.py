"""The options of the joints commands, checked alike from Python and from the command line."""

import os
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from wayworks.common.settings import Lowered, ReadOptions, RunOptions

Cores = Annotated[int | None, Field(ge=0)]
Epochs = Annotated[int | None, Field(ge=1, le=10_000)]


def _names(given: Any) -> Any:
    """None, one or several."""
    return [str(each) for each in ([given] if isinstance(given, str | os.PathLike) else given or ())]


class MethodOptions(RunOptions):
    method: Annotated[Literal["blend", "pooled", "spectrum", "paper"], Lowered] = "blend"
    tuner: Annotated[Literal["ihlbo", "hlbo", "soa", "ssa", "random", "none"] | None, Lowered] = None
    epochs: Epochs = None


class TraceOptions(ReadOptions):
    rate: Annotated[float | None, Field(ge=1, le=1e11)] = None
    channel: str | None = None
    skip: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()


class TrainOptions(MethodOptions, TraceOptions):
    sound: str | None = None


class SurveyOptions(RunOptions, TraceOptions):
    cores: Cores = None


class SynthesisOptions(RunOptions):
    count: Annotated[int, Field(ge=1, le=100_000)] = 1920


class CompareOptions(RunOptions, TraceOptions):
    seeds: Annotated[int, Field(ge=1, le=100)] = 3
    epochs: Epochs = 15

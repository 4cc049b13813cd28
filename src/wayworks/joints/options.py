"""The options of the joints commands, checked alike from Python and from the command line."""

import os
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from wayworks.common.errors import quoted
from wayworks.common.settings import Lowered, ReadOptions, RunOptions

SLOWEST_M_S, FASTEST_M_S = 2000, 6500
_THINNEST_M, _THICKEST_M = 0.03, 1.0
_METRES = {None: 1, "m": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254}

Cores = Annotated[int | None, Field(ge=0)]
Epochs = Annotated[int | None, Field(ge=1, le=10_000)]


def _names(given: Any) -> Any:
    """None, one or several."""
    return [str(each) for each in ([given] if isinstance(given, str | os.PathLike) else given or ())]


def _thickness_m(given: Any) -> float | None:
    """Metres, unless a unit follows."""
    if given is None:
        return None
    found = re.fullmatch(r"(\d*[.,]?\d+) ?(m|cm|mm|in)?", str(given).strip().lower())
    metres = float(found[1].replace(",", ".")) * _METRES[found[2]] if found else 0
    if not _THINNEST_M <= metres <= _THICKEST_M:
        raise ValueError(
            f"{quoted(given)} is not a thickness from {_THINNEST_M} to {_THICKEST_M} m. "
            "Write it like 0.2, 20cm or 200mm."
        )
    return metres


def _speed_m_s(given: float | None) -> float | None:
    if given is not None and not SLOWEST_M_S <= given <= FASTEST_M_S:
        raise ValueError(f"{given:g} is no P-wave speed of concrete. Write it in m/s, like 4000.")
    return given


Thickness = Annotated[float | None, BeforeValidator(_thickness_m)]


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
    speed: Annotated[float | None, AfterValidator(_speed_m_s)] = None
    known_thickness: Thickness = None
    known_at: str | None = None
    design_thickness: Thickness = None

    @model_validator(mode="after")
    def _one_speed(self) -> Self:
        if self.speed and self.known_thickness:
            raise ValueError("--speed and --known-thickness each set the wave speed. Give only one.")
        if self.known_at and not self.known_thickness:
            raise ValueError("--known-at names a point of known thickness. Add --known-thickness.")
        if self.design_thickness and not (self.speed or self.known_thickness):
            raise ValueError("--design-thickness needs the wave speed. Add --speed or --known-thickness.")
        return self


class SynthesisOptions(RunOptions):
    count: Annotated[int, Field(ge=1, le=100_000)] = 1920


class CompareOptions(RunOptions, TraceOptions):
    seeds: Annotated[int, Field(ge=1, le=100)] = 3
    epochs: Epochs = 15

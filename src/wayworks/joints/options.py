"""Each command's options, declared once for the command line and the API."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from wayworks.common.declared import READING, InputFile, Option, ReadOptions, RunOptions, Seed
from wayworks.common.errors import InputError, quoted

if TYPE_CHECKING:
    from wayworks.common.files import PathLike
    from wayworks.common.tables import Source
    from wayworks.joints.model import Model
    from wayworks.joints.readers import Traces
    from wayworks.joints.results import Training

SLOWEST_M_S, FASTEST_M_S = 2000, 6500
_THINNEST_M, _THICKEST_M = 0.03, 1.0
_METRES = {None: 1, "m": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254}
_ECHOES = "Thickness and depth"


def _parse_names(given: Any, _: Mapping[str, Any]) -> tuple[str, ...]:
    """One or several."""
    return tuple(map(str, [given] if isinstance(given, str | os.PathLike) else given))


def _parse_thickness(given: Any, _: Mapping[str, Any]) -> float:
    """Metres, unless a unit follows."""
    found = re.fullmatch(r"(\d*[.,]?\d+) ?(m|cm|mm|in)?", str(given).strip().lower())
    metres = float(found[1].replace(",", ".")) * _METRES[found[2]] if found else 0
    if not _THINNEST_M <= metres <= _THICKEST_M:
        raise ValueError(
            f"{quoted(given)} is not a thickness from {_THINNEST_M} to {_THICKEST_M} m. "
            "Write it like 0.2, 20cm or 200mm."
        )
    return metres


def _check_speed(given: float) -> float:
    if not SLOWEST_M_S <= given <= FASTEST_M_S:
        raise ValueError(f"{given:g} is no P-wave speed of concrete. Write it in m/s, like 4000.")
    return given


def _thickness(text: str) -> Option:
    return Option(text, "M", panel=_ECHOES, parse=_parse_thickness)


@dataclass(frozen=True, kw_only=True, eq=False)
class TraceReadOptions(ReadOptions):
    """How to read traces."""

    manifest: Annotated["Source | None", InputFile("Labels, groups and positions, by file or id.")] = None
    rate: Annotated[
        float | None, Option("The sampling rate, if the files lack it.", "HZ", panel=READING, ge=1, le=1e11)
    ] = None
    channel: Annotated[
        str | int | None,
        Option("A name, or a number from 1.", "C", "each is a point", panel=READING),
    ] = None
    skip: Annotated[
        str | Sequence[str] | None,
        Option(
            "Leave out the files of this name, in which * is any text. Repeatable.",
            "FILE",
            panel=READING,
            flag="--skip",
            parse=_parse_names,
        ),
    ] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class TraceOptions(TraceReadOptions):
    """Those of `read`, which every command that needs traces has too."""

    traces: Annotated[
        "Traces", InputFile("Tables, .npz or instrument files, folders, or manifests.", "TRACES...")
    ] = field(kw_only=False)


@dataclass(frozen=True, kw_only=True, eq=False)
class SurveyOptions(TraceOptions):
    """Those of `screen` and `thickness`. Once they are checked, each thickness is a number of metres."""

    cores: Annotated[int | None, Option("The most cores to list.", "N", "as needed", ge=0)] = None
    speed: Annotated[
        float | None, Option("The speed of P-waves.", "M/S", panel=_ECHOES, check=_check_speed)
    ] = None
    known_thickness: Annotated[
        float | str | None, _thickness("Of the sound concrete, like 0.2 or 20cm. It gives the speed.")
    ] = None
    known_at: Annotated[
        str | None, Option("The one point whose thickness is known.", "ID", panel=_ECHOES)
    ] = None
    design_thickness: Annotated[float | str | None, _thickness("Flag points that are surely thinner.")] = None
    seed: Seed = 0

    @property
    def known_m(self) -> float | None:
        return None if self.known_thickness is None else float(self.known_thickness)

    @property
    def design_m(self) -> float | None:
        return None if self.design_thickness is None else float(self.design_thickness)

    def checked(self) -> Self:
        options = super().checked()
        if options.speed and options.known_m:
            raise InputError("--speed and --known-thickness each set the wave speed. Give only one.")
        if options.known_at and not options.known_m:
            raise InputError("--known-at names a point of known thickness. Add --known-thickness.")
        if options.design_m and not (options.speed or options.known_m):
            raise InputError("--design-thickness needs the wave speed. Add --speed or --known-thickness.")
        return options


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassifyOptions(SurveyOptions, RunOptions):
    """Those of `classify`."""

    model: Annotated["PathLike | Model | Training", InputFile("The model.safetensors that train wrote.")]


@dataclass(frozen=True, kw_only=True, eq=False)
class MethodOptions(RunOptions):
    """How to learn, for `train` and for `Classifier`."""

    method: Annotated[
        Literal["blend", "pooled", "spectrum", "paper"],
        Option("blend, pooled, spectrum, or paper, which is the paper's CNN-BiLSTM-SVM.", "M"),
    ] = "blend"
    tuner: Annotated[
        Literal["ihlbo", "hlbo", "soa", "ssa", "random", "none"] | None,
        Option("For the SVM: ihlbo, hlbo, soa, ssa, random or none.", "T", "ihlbo"),
    ] = None
    epochs: Annotated[
        int | None, Option("Of a network's training.", "N", "30; 500 for paper", ge=1, le=10_000)
    ] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainOptions(MethodOptions, TraceOptions):
    """Those of `train`."""

    sound: Annotated[str | None, Option("The harmless class.", "CLASS", "by its name")] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class SynthesiseOptions(RunOptions):
    """Those of `synthesise`."""

    count: Annotated[int, Option("How many traces.", "N", ge=1, le=100_000)] = 1920


@dataclass(frozen=True, kw_only=True, eq=False)
class CompareOptions(RunOptions, TraceReadOptions):
    """Those of `compare`."""

    traces: Annotated["Traces | None", InputFile("Labelled traces.", "TRACES", "simulated")] = field(
        default=None, kw_only=False
    )
    seeds: Annotated[int, Option("How many times to repeat it, for the spread.", "N", ge=1, le=100)] = 3
    epochs: Annotated[int, Option("Of the paper's network. The paper has 500.", "N", ge=1, le=10_000)] = 15

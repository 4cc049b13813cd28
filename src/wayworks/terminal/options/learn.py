"""The options of `learn` and `compare`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Literal

from wayworks.common.declared import READING, InputFile, Option, RunOptions
from wayworks.terminal.options.inputs import InputOptions
from wayworks.terminal.options.parsers import check_method

if TYPE_CHECKING:
    from wayworks.common.files import File
    from wayworks.common.tables import Source
    from wayworks.terminal.layout import Terminal

Rounds = Annotated[
    int | None,
    Option(
        "Rounds of training.", "N", unless_given="30, or for matching 8 more than the days", ge=2, le=5000
    ),
]


@dataclass(frozen=True, kw_only=True, eq=False)
class LearnOptions(InputOptions):
    """Those of `learn`."""

    terminal: Annotated[
        "File | Terminal | None", InputFile("Your terminal file, whose zones were observed.")
    ] = field()
    occupancy: Annotated[
        "Source", InputFile("People, density or devices, by time and zone. It may have gaps.")
    ]
    method: Annotated[str, Option("matching, gq-mfi, gq-mf, gq, mfq or q.", "NAME", check=check_method)] = (
        "matching"
    )
    rounds: Rounds = None
    discount: Annotated[Literal["decision", "duration"], Option("How Q-learning discounts.")] = "decision"
    unit: Annotated[
        Literal["people", "density", "devices"] | None,
        Option(
            "Of the occupancy. Devices are a share of the people, plus a background.",
            unless_given="as headed",
        ),
    ] = None
    occupancy_sheet: Annotated[str | None, Option("The occupancy's worksheet.", panel=READING)] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class CompareOptions(RunOptions):
    """Those of `compare`."""

    seeds: Annotated[int, Option("How many times to run the experiment.", "N", ge=1, le=100)] = 6
    truth: Annotated[
        Literal["easy", "hard"],
        Option("A hard one has other stays, another choice of places, and noisy demand."),
    ] = "easy"
    rounds: Rounds = None

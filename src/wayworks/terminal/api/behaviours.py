"""`learn` and `compare`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Unpack

from wayworks.common.files import PathLike
from wayworks.common.report import Headline, Reported
from wayworks.common.results import files_among
from wayworks.common.settings import RunKeywords
from wayworks.common.tables import Source
from wayworks.terminal.api.shared import InputKeywords
from wayworks.terminal.layout import Terminal
from wayworks.terminal.report import learning as pages
from wayworks.terminal.workflow import (
    CompareOptions,
    ComparisonResult,
    LearningResult,
    LearnOptions,
    open_inputs,
    run_comparison,
    run_learning,
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Learning(LearningResult, Reported):
    """A learned `behaviour`, and how well it matches. Saving it also writes `behaviour.safetensors`."""

    TABLES = ("zones", "rounds")
    FILES = ("behaviour.safetensors",)

    def title(self) -> str:
        return pages.learning_title(self)

    def headlines(self) -> list[Headline]:
        return pages.learning_headlines(self)

    def report(self) -> str:
        return pages.learning_page(self)

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"behaviour.safetensors": self.behaviour.to_bytes()}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(ComparisonResult, Reported):
    """Each method's scores on the paper's experiment."""

    TABLES = ("methods", "seeds", "rounds", "security", "elbow")

    def title(self) -> str:
        return pages.COMPARISON_TITLE

    def headlines(self) -> list[Headline]:
        return pages.comparison_headlines(self)

    def report(self) -> str:
        return pages.comparison_page(self)


def learn(
    schedule: Source | Sequence[Source],
    *,
    terminal: PathLike | Terminal,
    occupancy: Source,
    counts: Source | None = None,
    method: str = "matching",
    rounds: int | None = None,
    discount: Literal["decision", "duration"] = "decision",
    unit: Literal["people", "density"] | None = None,
    occupancy_sheet: str | None = None,
    **keywords: Unpack[InputKeywords],
) -> Learning:
    """Learn what passengers choose to do, so that simulated crowding matches what was observed.

    Args:
        schedule: The flights of the observed days.
        terminal: The terminal file, whose zones were observed.
        occupancy: A table of time, zone, and people or density. It may have gaps, and lack zones.
        counts: Passengers at security on those days, which settle how many came and when.
        method: "matching", or the paper's "gq-mfi" and its ablations "gq-mf", "gq", "mfq" and "q".
        rounds: Unless given, 30 of one run each or, for matching, 8 more than the days, of 48 runs each.
        discount: Whether Q-learning discounts each decision alike, or by its duration.
        unit: What the occupancy's values are, where its headers do not say.
        occupancy_sheet: Its worksheet, where several hold a table.
        keywords: See `InputKeywords`.

    Raises:
        InputError: With the place, the problem and the remedy.
    """
    options = LearnOptions.given(
        method=method,
        rounds=rounds,
        discount=discount,
        unit=unit,
        occupancy_sheet=occupancy_sheet,
        **keywords,
    )
    result = run_learning(open_inputs(schedule, terminal, counts, None, options), occupancy, options)
    return Learning(**vars(result), inputs=files_among(schedule, terminal, occupancy, counts))


def compare(*, seeds: int = 6, rounds: int | None = None, **keywords: Unpack[RunKeywords]) -> Comparison:
    """Train every method on a synthetic morning at the paper's size, and score it on others."""
    return Comparison(**vars(run_comparison(CompareOptions.given(seeds=seeds, rounds=rounds, **keywords))))

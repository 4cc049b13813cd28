"""What `learn` and `compare` return."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.report import Headline, Reported
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.report import learning as pages


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Learning(Reported):
    """A learned `behaviour`, and how well it matches. Saving it also writes `behaviour.safetensors`."""

    TABLES = ("zones", "rounds", "sensors")
    FILES = ("behaviour.safetensors",)

    behaviour: Behaviour
    zones: pl.DataFrame
    rounds: pl.DataFrame
    sensors: pl.DataFrame  # empty unless they count devices

    def title(self) -> str:
        return pages.learning_title(self)

    def headlines(self) -> list[Headline]:
        return pages.learning_headlines(self)

    def report(self) -> str:
        return pages.learning_page(self)

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"behaviour.safetensors": self.behaviour.to_bytes()}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Reported):
    """Each method's scores on the paper's experiment."""

    TABLES = ("methods", "seeds", "rounds", "security", "elbow")

    methods: pl.DataFrame
    seeds: pl.DataFrame
    rounds: pl.DataFrame
    security: pl.DataFrame
    elbow: pl.DataFrame

    def title(self) -> str:
        return pages.COMPARISON_TITLE

    def headlines(self) -> list[Headline]:
        return pages.comparison_headlines(self)

    def report(self) -> str:
        return pages.comparison_page(self)

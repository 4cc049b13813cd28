"""What `train` returns."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.report import Headline, Reported
from wayworks.edge.learning.trained import Policy
from wayworks.edge.report import training


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Training(Reported):
    """A trained `policy` and its scores. Saving it also writes `policy.safetensors`."""

    TABLES = ("methods", "rounds")
    FILES = ("policy.safetensors",)

    policy: Policy
    methods: pl.DataFrame  # the policy's scores, beside the solver's and the rules'
    rounds: pl.DataFrame  # the learning curve

    def title(self) -> str:
        return training.title(self)

    def headlines(self) -> list[Headline]:
        return training.headlines(self)

    def report(self) -> str:
        return training.page(self)

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"policy.safetensors": self.policy.to_bytes()}

"""What `synthesise` returns."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.report.result_page import Result
from wayworks.joints.readers.arrays import npz_bytes
from wayworks.joints.report import synthesis
from wayworks.joints.traces import Survey


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Synthesis(Result):
    """A simulated `survey`, which the other verbs take as their traces. Saving it writes `traces.npz`."""

    REPORT = synthesis
    TABLES = ("points",)
    FILES = ("traces.npz",)

    survey: Survey

    @property
    def points(self) -> pl.DataFrame:
        return self.survey.points.select("id", "label", "group")

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"traces.npz": npz_bytes(self.survey)}

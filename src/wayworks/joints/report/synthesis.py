"""The result of `synthesise`."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, Reported
from wayworks.joints.readers.arrays import npz_bytes
from wayworks.joints.report import charts
from wayworks.joints.report.survey import MOST_WAVES, SYNTHETIC
from wayworks.joints.traces import Survey


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Synthesis(Reported):
    """A simulated `survey`, which the other verbs take as their traces. Saving it writes `traces.npz`."""

    TABLES = ("points",)
    FILES = ("traces.npz",)

    survey: Survey

    @property
    def points(self) -> pl.DataFrame:
        return self.survey.points.select("id", "label", "group")

    def title(self) -> str:
        return counted(len(self.survey), "simulated trace")

    def headlines(self) -> list[Headline]:
        counts = self.points.group_by("label", maintain_order=True).len().rows()
        return [
            SYNTHETIC,
            Headline("Classes", f"{listed(f'{count:,} {name}' for name, count in counts)}, in traces.npz."),
        ]

    def report(self) -> str:
        colours = charts.class_colours(self.points["label"].unique().sort().to_list(), None)
        rows = self.points.head(MOST_WAVES).rows()
        return self._page(
            "synthesis.html",
            waves=[
                (f"{name}: {label}", charts.waveform(self.survey, row, colours[label]))
                for row, (name, label, _) in enumerate(rows)
            ],
        )

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"traces.npz": npz_bytes(self.survey)}

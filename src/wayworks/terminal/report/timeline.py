"""A stretch of a forecast's intervals, as a chart's horizontal axis.

Charts count intervals and carry their own labels, so that the reader's time zone cannot shift them.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from wayworks.terminal.engine.day import minute_of_day
from wayworks.terminal.report.wording import short_day

_MOST_TICKS = 14


@dataclass(frozen=True)
class Timeline:
    """The starts of some consecutive intervals."""

    times: pl.Series

    @classmethod
    def while_in_use(cls, zones: pl.DataFrame) -> Self:
        """From the first to the last interval in which anyone is expected in the terminal."""
        people = zones.group_by("time", maintain_order=True).agg(pl.col("people").sum())
        used = (people["people"] >= 0.5).arg_true()
        return cls(people["time"][used[0] : used[-1] + 1] if len(used) else people["time"])

    @property
    def labels(self) -> list[str]:
        several_days = self.times[0].date() != self.times[-1].date()
        return [f"{short_day(time)} {time:%H:%M}" if several_days else f"{time:%H:%M}" for time in self.times]

    def select(self, table: pl.DataFrame) -> pl.DataFrame:
        """A table's rows in this stretch. A `label` and a `step`, the interval's middle, replace `time`."""
        steps = pl.DataFrame(
            {"time": self.times, "label": self.labels, "step": np.arange(len(self.times)) + 0.5}
        )
        return table.join(steps, on="time", maintain_order="left").drop("time")

    def encoding(self) -> dict[str, Any]:
        """The axis, with ticks on round hours."""
        minutes = minute_of_day(self.times)
        hourly = (minutes % 60 == 0).sum()
        every_h = next((hours for hours in (1, 2, 3) if hourly <= _MOST_TICKS * hours), 24)
        ticks = {
            step: short_day(time) if every_h == 24 else f"{time:%H:%M}"
            for step, (time, minute) in enumerate(zip(self.times, minutes, strict=True))
            if minute % (60 * every_h) == 0
        }
        return {
            "field": "step",
            "type": "quantitative",
            "title": None,
            "scale": {"domain": [0, len(self.times)], "nice": False},
            "axis": {
                "values": list(ticks),
                "labelExpr": f"{ticks}[datum.value]",
                "labelFlush": False,
                "labelOverlap": True,
            },
        }

"""What a forecast shows of the counts, and of the demand that was fitted to them."""

from typing import Any

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.terminal.calibration.curve import SHOW_UP_HOURS
from wayworks.terminal.observations.counts import SLOT_MIN
from wayworks.terminal.observations.notes import describe_counts
from wayworks.terminal.workflow.shared.demand_fit import FittedDemand
from wayworks.terminal.workflow.shared.process_counts import CountedProcess
from wayworks.terminal.workflow.shared.study import Study

_DEMAND = ("passengers", "passengers_p10", "passengers_p90")


def demand_table(study: Study) -> pl.DataFrame:
    """The passengers who want screening in each hour, before any queue holds them up."""
    if study.fitted is None:
        return pl.DataFrame(schema={"time": pl.Datetime("us"), **dict.fromkeys(_DEMAND, pl.Float64)})
    outlook, first = study.fitted.outlook, study.fitted.first
    values = (
        each.ravel().round(1) for each in (outlook.expected, outlook.quantile(0.1), outlook.quantile(0.9))
    )
    times = pl.datetime_range(first, first + len(outlook.expected) * DAY, "1h", closed="left", eager=True)
    table = pl.DataFrame({"time": times, **dict(zip(_DEMAND, values, strict=True))})
    return table.filter(pl.col("time").dt.date().is_in(study.dates))


def counted_table(study: Study, times: pl.Series) -> pl.DataFrame:
    """The known counts of the intervals that start at `times`. Longer counts are shared out evenly."""
    counted = np.full(len(times), np.nan)
    if study.fitted:
        counts = study.fitted.counts
        starts = (times.dt.replace_time_zone(None) - midnight(counts.first_day)).dt.total_minutes().to_numpy()
        slots = (starts[:, None] + np.arange(study.options.interval)) // SLOT_MIN
        counted = (
            np.pad(counts.slots.ravel(), 1, constant_values=np.nan).take(slots + 1, mode="clip").sum(axis=1)
            / SLOT_MIN
        )
    return pl.DataFrame({"time": times, "counted": counted.round(1)}, nan_to_null=True).drop_nulls()


def describe_fit(fitted: FittedDemand) -> dict[str, Any]:
    """For the summary."""
    history = fitted.fit.history
    return {
        "as_of": f"{fitted.as_of:%Y-%m-%d %H:%M}",
        "until": f"{history.counts.rows['end'][-1]:%Y-%m-%d %H:%M}",
        "days": history.counted_days,
        "borrowed_days": history.borrowed_days,
        "interval_min": history.counts.interval_min,
        "checkpoints": fitted.shares.names,
        "notes": describe_counts(history.counts),
        "country": fitted.calendar.country,
        "show_up_hours": list(SHOW_UP_HOURS),
        "median_at_security_min": fitted.fit.curve.medians_min.round(1).tolist(),
    }


def describe_process(process: CountedProcess) -> dict[str, Any]:
    """The same for another process's counts."""
    history = process.fitted.fit.history
    return {
        "days": history.counted_days,
        "passengers": round(process.passengers, 1),
        "sets": process.sets,
        "conflicts": process.conflicts,
        "finding": process.sentence,
        "notes": describe_counts(history.counts),
    }

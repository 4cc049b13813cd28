"""How good is a forecast from the schedule alone? Run: python -m benchmarks.terminal.schedule_alone"""

import polars as pl

from benchmarks.terminal.airports import AIRPORTS, hourly_totals, schedule_of
from wayworks import terminal

IN_BAND = pl.col("actual").is_between("passengers_p10", "passengers_p90")


def score(airport: str) -> dict[str, float | str]:
    """Every day that has counts, with default settings."""
    hours = hourly_totals(airport)
    totals = hours.group_by(date=pl.col("time").dt.date()).agg(pl.sum("actual")).sort("date")
    first, last = totals["date"][0], totals["date"][-1]
    result = terminal.forecast(schedule_of(airport), date=first, days=(last - first).days + 1, interval=60)
    days, hours = result.days.join(totals, on="date"), result.security.join(hours, on="time")
    busy = pl.col("time").dt.hour().is_between(5, 19) & (pl.col("actual") >= 50)
    return {
        "airport": airport,
        "days": days.height,
        "days in band": days.select(IN_BAND.sum()).item(),
        "busy hours in band %": 100 * hours.filter(busy).select(IN_BAND.mean()).item(),
        "bias %": 100 * days.select(pl.sum("passengers") / pl.sum("actual") - 1).item(),
        "hourly WAPE %": 100
        * hours.select((pl.col("passengers") - pl.col("actual")).abs().sum() / pl.sum("actual")).item(),
    }


if __name__ == "__main__":
    scores = pl.DataFrame([score(airport) for airport in AIRPORTS])
    print(scores.with_columns(pl.selectors.float().round(1)))
    pooled = scores.select(pl.sum("days in band") / pl.sum("days")).item()
    print(f"The day's total is inside the 80% band on {pooled:.1%} of days, pooled.")

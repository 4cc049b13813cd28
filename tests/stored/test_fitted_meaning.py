"""A terminal file that `calibrate` wrote keeps giving its waits and bands, within sampling error.

The file is the stored hub, fitted to eight weeks of CBP's waits at Seattle. `terminal-fitted-figures.csv` has
the mean and the standard deviation of `figures` over seeds 100 to 123.
"""

from pathlib import Path

import polars as pl

from wayworks import terminal

FORMAT_2 = Path(__file__).with_name("format-2")
FITTED = FORMAT_2 / "terminal-fitted.toml"
WAITS = ("wait_mean_min", "wait_mean_p10_min", "wait_mean_p90_min")


def figures(seed=0):
    """At the booths, by three hours: the forecast's waits, and those predicted for a log with none."""
    booths = pl.DataFrame({"start": ["00:00", "12:00"], "end": ["12:00", "24:00"], "servers": [8, 5]})
    forecast = terminal.forecast(
        FORMAT_2 / "terminal-schedule.csv",
        terminal=FITTED,
        servers=booths.with_columns(place=pl.lit("Entry booths")),
        runs=30,
        seed=seed,
    )
    times = [f"2027-03-09 {hour}:00" for hour in range(9, 18)]
    log = pl.DataFrame(
        {"time": times, "passengers": [300, 900, 600] * 3, "booths": 10, "flights": 3, "wait": None}
    )
    tables = {
        "forecast": forecast.processes.filter(pl.col("arrivals") > 5, place="Entry booths"),
        "calibrate": terminal.calibrate(log, terminal=FITTED, seed=seed).waits,
    }
    return {
        (command, measure, hour): value
        for command, table in tables.items()
        for hour, measure, value in table.group_by(hour=pl.col("time").dt.hour() // 3 * 3)
        .agg(pl.mean(*WAITS))
        .unpivot(index="hour")
        .rows()
    }


def test_the_fitted_hub_gives_the_pinned_numbers():
    found, pins = figures(), pl.read_csv(FORMAT_2 / "terminal-fitted-figures.csv")
    assert pins.height > 15
    assert {
        key: (found[key], mean)
        for *names, mean, deviation in pins.rows()
        if abs(found[key := tuple(names)] - mean) > 4 * deviation
    } == {}

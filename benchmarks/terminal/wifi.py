"""Wi-Fi devices in Guangzhou's zones, on a held-out day. Run: python -m benchmarks.terminal.wifi"""

import polars as pl

from benchmarks.terminal.guangzhou import CLOCK, COUNTS, FLIGHTS, HOURS, PIERS, WIFI, sketch
from wayworks import terminal
from wayworks.terminal.learning.scores import apfd


def scores(zones: pl.DataFrame, column: str) -> dict[str, float]:
    """APFD by day, from a `zones.csv`."""
    rows = zones.drop_nulls("observed").filter(pl.col("time").dt.hour().is_between(*HOURS))
    return {
        name: round(apfd(*(part[each].to_numpy()[None] for each in (column, "observed"))), 3)
        for name, part in {"six piers": rows.filter(pl.col("zone").is_in(PIERS)), "nine zones": rows}.items()
    }


def main() -> None:
    given = {"terminal": sketch(), "occupancy": WIFI, "unit": "devices", **CLOCK}
    for method in ("matching", "gq-mfi"):
        zones = terminal.learn(FLIGHTS, method=method, **given).zones
        print(method, scores(zones, "learned"))
    print("built-in", scores(zones, "built_in"))
    print("yesterday", scores(zones, "yesterday"))
    print("matching, with counts", scores(terminal.learn(FLIGHTS, counts=COUNTS, **given).zones, "learned"))
    as_scheduled = pl.read_csv(FLIGHTS).drop("actual_flt_time")
    print("matching, without actual times", scores(terminal.learn(as_scheduled, **given).zones, "learned"))


if __name__ == "__main__":
    main()

"""Week-ahead accuracy on real counts, beside the other methods."""

import datetime as dt

import polars as pl

from benchmarks.terminal.airports import AIRPORTS, counts_of, schedule_of
from wayworks import terminal
from wayworks.terminal.metrics.scores import OURS, score

TUNED_UNTIL = dt.date(2021, 7, 1)  # settings were chosen on BWI's origins before this


def main() -> None:
    pl.Config(tbl_rows=-1, fmt_str_lengths=40)
    for airport in AIRPORTS:
        result = terminal.backtest(schedule_of(airport), counts=counts_of(airport))
        print(f"{airport}, {result.summary['origins']} origins\n{result.scores}")
        if airport == "BWI":
            print(f"Origins from July\n{score(result.forecasts.filter(pl.col('origin') >= TUNED_UNTIL))}")
        for history in (7, 1):
            short = terminal.backtest(schedule_of(airport), counts=counts_of(airport), history=history)
            print(f"With {history} days of history: {short.summary['scores'][OURS]}")


if __name__ == "__main__":
    main()

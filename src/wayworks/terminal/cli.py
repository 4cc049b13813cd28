"""The `wayworks terminal` commands."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from wayworks.common.console import say
from wayworks.common.options import Columns, DateOrder, Encoding, Out, Seed, Sheet, Threads, column_headers

if TYPE_CHECKING:
    from wayworks.terminal.api import Forecast

app = Typer(no_args_is_help=True, help="Forecast passenger flow, queues and crowding from a flight schedule.")

Runs = Annotated[int, Option(metavar="N", help="Simulated days behind each forecast day.")]


@app.command()
def demo(
    runs: Runs = 100, seed: Seed = 0, threads: Threads = None, out: Out = Path("results/terminal-demo")
) -> None:
    """Forecast a built-in, synthetic morning of 130 flights."""
    from wayworks.common.results import check_folder
    from wayworks.terminal import api

    check_folder(out, api.FORECAST_FILES)
    _deliver(api.demo(runs=runs, seed=seed, threads=threads), out)


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR", help="Where to write the files.")]) -> None:
    """Write the example's schedule and terminal file, to edit into your own."""
    from wayworks.terminal import api

    schedule, terminal = (shlex.quote(path.as_posix()) for path in api.init(folder))
    say(f"Wrote {schedule} and {terminal}. Next:")
    say(f"  wayworks terminal forecast {schedule} --terminal {terminal}")


@app.command()
def forecast(
    schedule: Annotated[
        list[Path], Argument(metavar="SCHEDULE...", help="CSV, Excel or SSIM files of flights.")
    ],
    terminal: Annotated[
        Path | None,
        Option(metavar="FILE", help="Your terminal file; init writes one.", show_default="assumed"),
    ] = None,
    behaviour: Annotated[
        Path | None, Option(metavar="FILE", help="A model of what passengers do.", show_default="built-in")
    ] = None,
    airport: Annotated[
        str | None, Option(metavar="IATA", help="Yours, if the schedule has several origins.")
    ] = None,
    date: Annotated[
        str | None, Option(metavar="YYYY-MM-DD", help="The first day.", show_default="the schedule's first")
    ] = None,
    days: Annotated[int, Option(metavar="N", help="How many days to forecast.")] = 1,
    daily_passengers: Annotated[
        float | None, Option(metavar="N", help="Passengers through security a day, if known.")
    ] = None,
    interval: Annotated[int, Option(metavar="MIN", help="Minutes in each row of the tables.")] = 10,
    runs: Runs = 100,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="Like Europe/Oslo, for UTC schedules and clock changes.")
    ] = None,
    seed: Seed = 0,
    threads: Threads = None,
    out: Out = Path("results/terminal-forecast"),
    column: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Forecast flow, queues, waits and crowding from your schedule."""
    from wayworks.common.results import check_folder
    from wayworks.terminal import api

    check_folder(out, api.FORECAST_FILES, inputs=filter(None, [*schedule, terminal, behaviour]))
    result = api.forecast(
        schedule,
        terminal=terminal,
        behaviour=behaviour,
        airport=airport,
        date=date,
        days=days,
        daily_passengers=daily_passengers,
        interval=interval,
        runs=runs,
        timezone=timezone,
        seed=seed,
        threads=threads,
        columns=column_headers(column),
        date_order=date_order,
        encoding=encoding,
        sheet=sheet,
    )
    _deliver(result, out)


def _deliver(result: "Forecast", out: Path) -> None:
    from wayworks.common.results import REPORT

    result.save(out)
    say(f"{result}\nOpen {out / REPORT}. The tables are beside it.")

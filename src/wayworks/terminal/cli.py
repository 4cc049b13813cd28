"""The `wayworks terminal` commands. Each passes its options to the function of the same name in the API."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from wayworks import terminal as api
from wayworks.common.options import (
    READING,
    Cluster,
    Columns,
    DateOrder,
    Encoding,
    Folder,
    Host,
    Out,
    Port,
    Seed,
    Sheet,
    Threads,
    Token,
    announce_starters,
    deliver,
)

app = Typer(no_args_is_help=True, help="Forecast passenger flow, queues and crowding from a flight schedule.")

Schedules = Annotated[
    list[Path], Argument(metavar="SCHEDULE...", help="CSV, Excel or SSIM files of flights.")
]
TerminalFile = Annotated[
    Path | None, Option(metavar="FILE", help="Your terminal file; init writes one.", show_default="assumed")
]
BehaviourFile = Annotated[
    Path | None, Option(metavar="FILE", help="A model of what passengers do.", show_default="built-in")
]
_COUNTS = Option(metavar="FILE", help="Past passengers at security, by hour or less.")
SpecialDays = Annotated[
    Path | None, Option(metavar="FILE", help="Dates, and perhaps names, of unusual days.")
]
Lanes = Annotated[Path | None, Option(metavar="FILE", help="A roster or a plan of open lanes.")]
Desks = Annotated[Path | None, Option(metavar="FILE", help="The same for check-in desks.")]
ScenarioFile = Annotated[Path | None, Option(metavar="FILE", help="A what-if; init writes one.")]
Date = Annotated[
    str | None,
    Option(metavar="YYYY-MM-DD", help="The first day.", show_default="after the counts, or the first"),
]
Days = Annotated[int, Option(metavar="N", help="How many days to forecast.")]
AsOf = Annotated[
    str | None,
    Option(metavar="TIME", help="Use the counts up to this moment, like 09:00.", show_default="midnight"),
]
DailyPassengers = Annotated[
    float | None, Option(metavar="N", help="Without counts, passengers through security a day.")
]
Interval = Annotated[int, Option(metavar="MIN", help="Minutes in each row of the tables.")]
Runs = Annotated[int, Option(metavar="N", help="Simulated days behind each forecast day.")]
Rounds = Annotated[int | None, Option(metavar="N", help="Rounds of training.", show_default="by method")]
Airport = Annotated[str | None, Option(metavar="IATA", help="Yours, if the schedule has several origins.")]
TimeZone = Annotated[
    str | None, Option(metavar="ZONE", help="Like Europe/Oslo, for UTC times and clock changes.")
]
Country = Annotated[
    str | None, Option(metavar="CODE", help="For holidays: US, DE-BY or none.", show_default="inferred")
]
CountsSheet = Annotated[str | None, Option(help="The counts' worksheet.", rich_help_panel=READING)]
TimeLabels = Annotated[
    str | None,
    Option(
        metavar="start|end", help="Which edge of its interval a count's time is.", rich_help_panel=READING
    ),
]


@app.command()
def demo(
    runs: Runs = 100,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/terminal-demo"),
) -> None:
    """Forecast a built-in, synthetic morning of 130 flights."""
    deliver(api.demo, api.Forecast, **locals())


@app.command()
def init(folder: Folder) -> None:
    """Write the example's files, to edit into your own."""
    announce_starters(api.init(folder), "wayworks terminal forecast {0} --terminal {1}")


@app.command()
def forecast(
    schedule: Schedules,
    terminal: TerminalFile = None,
    counts: Annotated[Path | None, _COUNTS] = None,
    behaviour: BehaviourFile = None,
    lanes: Lanes = None,
    desks: Desks = None,
    scenario: ScenarioFile = None,
    date: Date = None,
    days: Days = 1,
    as_of: AsOf = None,
    daily_passengers: DailyPassengers = None,
    interval: Interval = 10,
    runs: Runs = 100,
    airport: Airport = None,
    timezone: TimeZone = None,
    country: Country = None,
    special_days: SpecialDays = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/terminal-forecast"),
    columns: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    counts_sheet: CountsSheet = None,
    time_labels: TimeLabels = None,
) -> None:
    """Forecast flow, queues, waits and crowding from your schedule."""
    deliver(api.forecast, api.Forecast, **locals())


@app.command()
def plan(
    schedule: Schedules,
    wait: Annotated[
        float | None, Option(metavar="MIN", help="The longest wait at security.", show_default="10")
    ] = None,
    share: Annotated[float, Option(help="The share of passengers who must wait no longer.")] = 0.95,
    per: Annotated[str, Option(metavar="hour|day", help="That share holds in each of these.")] = "hour",
    block: Annotated[int, Option(metavar="MIN", help="Lanes change only this often.")] = 60,
    min_open: Annotated[int, Option(metavar="MIN", help="A lane stays open this long.")] = 60,
    opening_cost: Annotated[float, Option(metavar="MIN", help="Opening a lane costs this long of it.")] = 5,
    terminal: TerminalFile = None,
    counts: Annotated[Path | None, _COUNTS] = None,
    behaviour: BehaviourFile = None,
    lanes: Lanes = None,
    desks: Desks = None,
    scenario: ScenarioFile = None,
    date: Date = None,
    days: Days = 1,
    as_of: AsOf = None,
    daily_passengers: DailyPassengers = None,
    interval: Interval = 10,
    runs: Runs = 100,
    airport: Airport = None,
    timezone: TimeZone = None,
    country: Country = None,
    special_days: SpecialDays = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/terminal-plan"),
    columns: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    counts_sheet: CountsSheet = None,
    time_labels: TimeLabels = None,
) -> None:
    """Plan lanes and desks that meet your target for waits, and strand nobody."""
    deliver(api.plan, api.Plan, **locals())


@app.command()
def backtest(
    schedule: Schedules,
    counts: Annotated[Path, _COUNTS],
    terminal: TerminalFile = None,
    history: Annotated[int | None, Option(metavar="N", help="Days to learn from.", show_default="56")] = None,
    days: Days = 7,
    every: Annotated[int, Option(metavar="N", help="Days between forecasts.")] = 8,
    airport: Airport = None,
    timezone: TimeZone = None,
    country: Country = None,
    special_days: SpecialDays = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/terminal-backtest"),
    columns: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    counts_sheet: CountsSheet = None,
    time_labels: TimeLabels = None,
) -> None:
    """Find out how well your own past weeks would have been forecast."""
    deliver(api.backtest, api.Backtest, **locals())


@app.command()
def learn(
    schedule: Schedules,
    terminal: Annotated[Path, Option(metavar="FILE", help="Your terminal file.")],
    occupancy: Annotated[Path, Option(metavar="FILE", help="People, or density, by time and zone.")],
    counts: Annotated[Path | None, _COUNTS] = None,
    method: Annotated[
        str, Option(metavar="NAME", help="matching, gq-mfi, gq-mf, gq, mfq or q.")
    ] = "matching",
    rounds: Rounds = None,
    discount: Annotated[
        str, Option(metavar="decision|duration", help="How Q-learning discounts.")
    ] = "decision",
    unit: Annotated[
        str | None, Option(metavar="people|density", help="Of the occupancy.", show_default="as headed")
    ] = None,
    airport: Airport = None,
    timezone: TimeZone = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/terminal-learn"),
    columns: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    counts_sheet: CountsSheet = None,
    occupancy_sheet: Annotated[
        str | None, Option(help="The occupancy's worksheet.", rich_help_panel=READING)
    ] = None,
    time_labels: TimeLabels = None,
) -> None:
    """Learn what your passengers do, from the crowding that you observed."""
    deliver(api.learn, api.Learning, **locals())


@app.command()
def compare(
    seeds: Annotated[int, Option(metavar="N", help="How many times to run the experiment.")] = 6,
    rounds: Rounds = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/terminal-compare"),
) -> None:
    """Compare the ways to learn behaviour, on the paper's experiment with synthetic truth."""
    deliver(api.compare, api.Comparison, **locals())


@app.command()
def serve(port: Port = 8421, host: Host = "127.0.0.1", token: Token = None) -> None:
    """Try what-ifs and plan lanes in your browser."""
    from wayworks.common import serving
    from wayworks.terminal.studio import make_app

    serving.serve(make_app, host=host, port=port, token=token)

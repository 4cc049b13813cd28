"""The `wayworks terminal` commands. Each passes its options to the function of the same name in the API."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from wayworks import terminal as api
from wayworks.common.console import say
from wayworks.common.declared import command
from wayworks.common.options import Folder, Host, Port, Token, announce_starters, deliver
from wayworks.terminal import options
from wayworks.terminal.floors.options import ImportOptions

app = Typer(no_args_is_help=True, help="Forecast passenger flow, queues and crowding from a flight schedule.")


@app.command()
@command(options.DemoOptions, out="results/terminal-demo")
def demo(**given: Any) -> None:
    """Forecast a built-in, synthetic morning of 130 flights."""
    deliver(api.demo, api.Forecast, **given)


@app.command()
def init(
    folder: Folder, hub: Annotated[bool, Option("--hub", help="An international hub, with arrivals.")] = False
) -> None:
    """Write the example's files, to edit into your own."""
    announce_starters(api.init(folder, hub=hub), "wayworks terminal forecast {0} --terminal {1}")


@app.command("import")
@command(ImportOptions, out="my-terminal")
def import_plan(*, out: Path, **given: Any) -> None:
    """Draft a terminal file from a GeoJSON floor plan."""
    draft = api.import_plan(**given)
    path = draft.save(out)
    say(f"{draft}\n")
    announce_starters([path], "wayworks terminal forecast SCHEDULE --terminal {0}")


@app.command()
@command(options.ForecastOptions, out="results/terminal-forecast")
def forecast(**given: Any) -> None:
    """Forecast flow, queues, waits and crowding from your schedule."""
    deliver(api.forecast, api.Forecast, **given)


@app.command()
@command(options.PlanOptions, out="results/terminal-plan")
def plan(**given: Any) -> None:
    """Plan lanes, desks and booths that meet your target for waits, and strand nobody."""
    deliver(api.plan, api.Plan, **given)


@app.command()
@command(options.SizeOptions, out="results/terminal-size")
def size(**given: Any) -> None:
    """Find what the building needs on its design day, and the growth at which each part fails."""
    deliver(api.size, api.Sizing, **given)


@app.command()
@command(options.CalibrateOptions, out="results/terminal-calibrate")
def calibrate(**given: Any) -> None:
    """Fit service times to the waits that you measured."""
    deliver(api.calibrate, api.Calibration, **given)


@app.command()
@command(options.BacktestOptions, out="results/terminal-backtest")
def backtest(**given: Any) -> None:
    """Find out how well your own past weeks would have been forecast."""
    deliver(api.backtest, api.Backtest, **given)


@app.command()
@command(options.LearnOptions, out="results/terminal-learn")
def learn(**given: Any) -> None:
    """Learn what your passengers do, from the crowding that you observed."""
    deliver(api.learn, api.Learning, **given)


@app.command()
@command(options.CompareOptions, out="results/terminal-compare")
def compare(**given: Any) -> None:
    """Compare the ways to learn behaviour, on the paper's experiment with synthetic truth."""
    deliver(api.compare, api.Comparison, **given)


@app.command()
def serve(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="The project. A new one is made.")] = None,
    port: Port = 8421,
    host: Host = "127.0.0.1",
    token: Token = None,
) -> None:
    """Open a project in your browser: its files, forecasts, plans and what-ifs."""
    from wayworks.terminal import studio

    studio.serve(folder, host=host, port=port, token=token)

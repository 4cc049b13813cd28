"""The terminal's verbs. Their keywords are declared in `options`, and their results in `results`.

A verb imports its own workflow, so that no command waits for the libraries of another.
"""

from pathlib import Path

from wayworks.common.declared import verb
from wayworks.common.files import PathLike
from wayworks.common.results import write_starters
from wayworks.terminal import example
from wayworks.terminal.layout import Scenario
from wayworks.terminal.options import (
    BacktestOptions,
    CalibrateOptions,
    CompareOptions,
    DemoOptions,
    ForecastOptions,
    LearnOptions,
    PlanOptions,
    SizeOptions,
)
from wayworks.terminal.results import Backtest, Calibration, Comparison, Forecast, Learning, Plan, Sizing
from wayworks.terminal.workflow.forecast.run import run_forecast
from wayworks.terminal.workflow.forecast.summary import beside_baseline
from wayworks.terminal.workflow.shared.preparation import open_study
from wayworks.terminal.workflow.shared.scenarios import with_scenario


@verb(ForecastOptions)
def forecast(options: ForecastOptions) -> Forecast:
    """Forecast flow, queues, waits and crowding from a flight schedule.

    Any table may be a data frame, and a scenario may be its keys. With one, the result has a `baseline`.
    Without a terminal, a plain layout is sized to the peak. Without counts, demand is guessed from seats.
    """
    scenario, study = _scenario(options), open_study(options)
    if scenario is None:
        return run_forecast(study)
    changed = with_scenario(study, scenario)
    return beside_baseline(run_forecast(changed), run_forecast(study), scenario.name)


@verb(PlanOptions)
def plan(options: PlanOptions) -> Plan:
    """Plan few lanes, desks and booths that meet a target for waits under uncertainty, and strand nobody.

    The target holds at each place with staff. `lanes`, `desks` and `servers` are the current rosters,
    which give the opening hours. With `as_of`, the blocks that have begun keep to them.
    With `staff`, it chooses shifts too. With `shifts` as well, it amends those that are published.
    """
    from wayworks.terminal.workflow.plan.run import plan_from

    return plan_from(options)


@verb(SizeOptions)
def size(options: SizeOptions) -> Sizing:
    """Find what each process, belt, gate area and zone needs on the design day, and when each first fails."""
    from wayworks.terminal.workflow.size.run import run_sizing

    return run_sizing(options)


@verb(CalibrateOptions)
def calibrate(options: CalibrateOptions) -> Calibration:
    """Fit processes to a log of measured waits. The result has the terminal file with the fitted values."""
    from wayworks.terminal.workflow.calibrate.run import run_calibration

    return run_calibration(options)


@verb(BacktestOptions)
def backtest(options: BacktestOptions) -> Backtest:
    """Forecast past weeks as they looked beforehand, and score that beside four other methods.

    The schedule covers the period of the counts. A terminal file gives its airport, time zone, country
    and load factor.
    """
    from wayworks.terminal.workflow.backtest.run import run_backtest

    return run_backtest(options)


@verb(LearnOptions)
def learn(options: LearnOptions) -> Learning:
    """Learn what passengers choose to do, so that simulated crowding matches what was observed.

    The schedule and any counts are those of the observed days. "gq-mfi" is the paper's method, and the
    other kinds of Q-learning are its ablations. A round is one run of these, or 48 runs of matching.
    """
    from wayworks.terminal.workflow.learn.run import run_learning

    return run_learning(options)


@verb(CompareOptions)
def compare(options: CompareOptions) -> Comparison:
    """Train every method on a synthetic morning at the paper's size, and score it on others."""
    from wayworks.terminal.workflow.compare.run import run_comparison

    return run_comparison(options)


@verb(DemoOptions)
def demo(options: DemoOptions) -> Forecast:
    """Forecast the built-in, synthetic example: 130 flights and 25,051 passengers in six hours."""
    return forecast(
        example.SCHEDULE,
        terminal=example.TERMINAL,
        date=example.DATE,
        runs=options.runs,
        seed=options.seed,
        threads=options.threads,
        cluster=options.cluster,
    )


def init(folder: PathLike, *, hub: bool = False) -> list[Path]:
    """Write the example's schedule, terminal, scenario, counts, occupancy and staff. Nothing is overwritten.

    With `hub`, the files are those of an international hub, with arrivals and transfers.
    """
    from wayworks.terminal.workflow.init.hub import hub_files
    from wayworks.terminal.workflow.init.run import starter_files

    return write_starters(folder, hub_files() if hub else starter_files())


def _scenario(options: ForecastOptions) -> Scenario | None:
    return None if options.scenario is None else Scenario.of(options.scenario)

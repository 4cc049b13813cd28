"""From a study to its forecast, one day at a time."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import polars as pl

from wayworks.terminal.engine import Day, Outcome
from wayworks.terminal.metrics.failures import find_failures
from wayworks.terminal.results import Forecast
from wayworks.terminal.workflow.forecast.fit_tables import counted_table, demand_table
from wayworks.terminal.workflow.forecast.summary import summarise
from wayworks.terminal.workflow.forecast.tables import missed_unlisted, security_totals, tabulate
from wayworks.terminal.workflow.shared.runs import run_days
from wayworks.terminal.workflow.shared.study import Study


def run_forecast(study: Study) -> Forecast:
    """Run every day."""
    return collect_result(study, run_days(study))


def collect_result(study: Study, days: Iterable[tuple[Day, Outcome]]) -> Forecast:
    """From each day's runs, of which only the rows of the tables are kept."""
    parts, totals, unlisted = defaultdict(list), np.zeros(study.options.runs), 0.0
    for day, runs in days:
        totals += security_totals(study.model, runs)
        unlisted += missed_unlisted(day, runs)
        for name, table in tabulate(study.model, day, runs).items():
            parts[name].append(table)
    tables = {name: pl.concat(days) for name, days in parts.items()}
    terminal = study.model.terminal
    tables["failures"] = find_failures(tables, terminal, study.options.interval)
    tables["demand"] = demand_table(study)
    tables["counted"] = counted_table(study, tables["security"]["time"])
    summary = {**summarise(study, tables, totals), "missed_unlisted": round(unlisted, 1)}
    return Forecast(**tables, summary=summary, terminal=terminal, inputs=study.options.files)

"""The steps of `size`, in order."""

import datetime as dt

import numpy as np

from wayworks.common.days import midnight
from wayworks.terminal.options import SizeOptions
from wayworks.terminal.results import Sizing
from wayworks.terminal.sizing.parts import list_gate_areas, list_parts
from wayworks.terminal.workflow.forecast.run import collect_result
from wayworks.terminal.workflow.size.choice import open_design_day
from wayworks.terminal.workflow.size.limits import find_gate_limits, find_limits, horizon, stands_at
from wayworks.terminal.workflow.size.needs import find_needs
from wayworks.terminal.workflow.size.summary import file_remarks, scenario_text, summarise
from wayworks.terminal.workflow.size.tables import days_table, gate_row, part_row, sizes_table
from wayworks.terminal.workflow.size.trials import Trials


def run_sizing(options: SizeOptions) -> Sizing:
    """Choose the day, size the building for it, and then grow the traffic in the present one."""
    from wayworks.terminal.sizing.terminal_file import sized_text  # tomlkit is slow to import

    design = open_design_day(options)
    study, parts = design.study, list_parts(design.study.model.terminal)
    trials = Trials(study, parts, options.growth, options.load_limit)
    needs, can_meet = find_needs(trials)
    built, day, runs = trials.outcome(needs)
    outcome = collect_result(built, [(day, runs)])
    limits = np.full(len(parts), np.inf) if study.assumed_layout else find_limits(trials)
    rows = [part_row(*each, outcome) for each in zip(parts, needs, limits, can_meet, strict=True)]
    floors = len(study.model.terminal.zones)
    sizes = sizes_table(
        [*rows[:-floors], *_gate_rows(trials, options.turn), *rows[-floors:]],
        growth=options.growth,
        horizon=horizon(trials),
        yearly_percent=options.yearly_percent,
        assumed=study.assumed_layout,
    )
    return Sizing(
        sizes=sizes,
        days=days_table(design),
        outcome=outcome,
        terminal_text=sized_text(outcome.terminal, options.terminal, file_remarks(options, study)),
        scenario_text=scenario_text(options),
        summary=summarise(options, design, trials, outcome, sizes),
        inputs=options.files,
    )


def _gate_rows(trials: Trials, turn: int | None) -> list[tuple]:
    study, stands = trials.study, stands_at(trials, trials.growth, turn)
    areas = list_gate_areas(study.model.terminal)
    has = np.array([area.has for area in areas], float)
    needs = stands.least_gates(has)
    limits = np.full(len(areas), np.inf) if study.assumed_layout else find_gate_limits(trials, has, turn)
    most, minutes = stands.peaks(needs)
    times = [midnight(study.dates[0]) + dt.timedelta(minutes=each) for each in minutes]
    return [gate_row(*each) for each in zip(areas, needs, limits, most, times, strict=True)]

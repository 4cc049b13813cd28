"""The paper's experiment: every controller on the same sequences of links."""

from itertools import pairwise
from typing import Any

import polars as pl

from wayworks.common.errors import InputError
from wayworks.common.results import files_among
from wayworks.fleet import example
from wayworks.fleet.choices import PAPER_RANKING
from wayworks.fleet.model import Mission
from wayworks.fleet.options import CompareOptions
from wayworks.fleet.results import Comparison
from wayworks.fleet.settings import Scenario
from wayworks.fleet.workflow.shared.assumptions import describe
from wayworks.fleet.workflow.shared.controllers import METHODS, prepare_controller, with_method
from wayworks.fleet.workflow.shared.flights import fly_all
from wayworks.fleet.workflow.shared.tables import errors_table, overall, runs_table, states_table


def run_comparison(options: CompareOptions) -> Comparison:
    is_reference = options.scenario is None
    scenario = Scenario.opened(example.REFERENCE if is_reference else options.scenario)
    mission = Mission.of(scenario, options.reading, options.seed)
    if mission.formation.headway_s:
        raise InputError("compare flies the paper's controllers, which keep no headway. Remove headway_s.")
    names = [name for name in METHODS if name != "gains" or mission.scenario.controller.gains]
    missions = {name: with_method(mission, name) for name in names}
    controllers = {name: prepare_controller(each, None, options.seed) for name, each in missions.items()}
    flights = {name: fly_all(missions[name], controllers[name], options.seeds, options) for name in names}

    def stacked(tables: dict[str, pl.DataFrame]) -> pl.DataFrame:
        return pl.concat(
            table.select(pl.lit(name).alias("method"), pl.all()) for name, table in tables.items()
        )

    runs = {name: runs_table(each) for name, each in flights.items()}
    notes = [
        "Every controller meets the same link sequences, under the same input bound.",
        "With Gao's gains, event stands for the paper's event-triggered baseline, whose own rule is not "
        "published there.",
    ]
    summary = {
        "seed": options.seed,
        "seeds": options.seeds,
        "reference": is_reference,
        **_ranking(pl.DataFrame({name: runs[name]["consensus_s"] for name in PAPER_RANKING})),
        "findings": list(mission.findings),
        "assumptions": describe(mission) | {"Comparison": notes[: 1 + is_reference]},
    }
    return Comparison(
        mission=mission,
        methods=pl.DataFrame(
            [{"method": name} | overall(each) for name, each in runs.items()], infer_schema_length=None
        ),
        runs=stacked(runs),
        errors=stacked({name: errors_table(each) for name, each in flights.items()}),
        states=stacked({name: states_table(mission, each[0]) for name, each in flights.items()}),
        summary=summary,
        inputs=(*options.files, *files_among(scenario.files)),
    )


def _ranking(times: pl.DataFrame) -> dict[str, Any]:
    """How often the networks finish in the paper's order, and Friedman's test of any difference."""
    from scipy.stats import friedmanchisquare

    times = times.fill_null(1e9)
    in_order = times.select(
        pl.all_horizontal(pl.col(a) < pl.col(b) for a, b in pairwise(PAPER_RANKING)).sum()
    ).item()
    all_tied = times.select((pl.min_horizontal(pl.all()) == pl.max_horizontal(pl.all())).all()).item()
    return {
        "seeds_in_papers_order": in_order,
        "networks_differ_p": 1.0 if all_tied else float(friedmanchisquare(*times.to_numpy().T).pvalue),
    }

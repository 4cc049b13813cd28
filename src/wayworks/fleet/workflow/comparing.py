"""Controllers on the same link sequences: the paper's experiment, and a new policy against LQR."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import polars as pl

from wayworks.common.errors import InputError
from wayworks.fleet.model import Mission
from wayworks.fleet.onboard import Policy
from wayworks.fleet.options import CompareOptions, FlightOptions
from wayworks.fleet.settings import NETWORKS
from wayworks.fleet.workflow import flying

PAPER_RANKING = ("recurrent", "fitnet", "feedforward", "cascade")
_CONTENDERS: dict[str, dict[str, Any]] = {
    **{network: {"name": "nn-mpc", "network": network} for network in NETWORKS},
    **{name: {"name": name} for name in ("event", "gains", "mpc", "policy")},
    "lqr": {"name": "lqr", "relay": True},
    "lqr, no relay": {"name": "lqr", "relay": False},
}
_HARSH_DELAY_S, _HARSH_LOSS = 0.05, 0.2
_USUAL_RUNS = 20


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ComparisonResult:
    mission: Mission
    methods: pl.DataFrame
    runs: pl.DataFrame
    errors: pl.DataFrame
    states: pl.DataFrame
    summary: dict[str, Any]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class TrainingResult:
    policy: Policy
    methods: pl.DataFrame
    rounds: pl.DataFrame
    summary: dict[str, Any]


def run_comparison(mission: Mission, options: CompareOptions, *, is_reference: bool) -> ComparisonResult:
    if mission.formation.headway_s:
        raise InputError("compare flies the paper's controllers, which keep no headway. Remove headway_s.")
    names = [name for name in _CONTENDERS if name != "gains" or mission.scenario.controller.gains]
    missions = {name: _with(mission, **_CONTENDERS[name]) for name in names}
    controllers = {name: flying.prepared(each, None, options) for name, each in missions.items()}
    flights = {
        name: flying.fly_all(missions[name], controllers[name], options.seeds, options) for name in names
    }

    def stacked(tables: dict[str, pl.DataFrame]) -> pl.DataFrame:
        return pl.concat(
            table.select(pl.lit(name).alias("method"), pl.all()) for name, table in tables.items()
        )

    runs = {name: flying.runs_table(each) for name, each in flights.items()}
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
        "assumptions": flying.describe(mission) | {"Comparison": notes[: 1 + is_reference]},
    }
    return ComparisonResult(
        mission=mission,
        methods=pl.DataFrame(
            [{"method": name} | flying.overall(each) for name, each in runs.items()], infer_schema_length=None
        ),
        runs=stacked(runs),
        errors=stacked({name: flying.errors_table(each) for name, each in flights.items()}),
        states=stacked({name: flying.states_table(mission, each[0]) for name, each in flights.items()}),
        summary=summary,
    )


def run_training(mission: Mission, options: FlightOptions) -> TrainingResult:
    """The policy is scored on the scenario's own graphs and starts, which training never sees."""
    mission = _with(mission, name="policy", relay=True)
    policy, ratios = flying.trained(mission, options)
    harsh = replace(
        mission.links, delay_steps=round(_HARSH_DELAY_S / mission.dynamics.step_s), loss=_HARSH_LOSS
    )
    rows = []
    for condition, links in {"as given": mission.links, "50 ms delay, 20% loss": harsh}.items():
        for name in ("policy", "lqr", "lqr, no relay"):
            trial = _with(replace(mission, links=links), **_CONTENDERS[name])
            flights = flying.fly_all(
                trial,
                flying.prepared(trial, policy, options),
                options.runs or mission.scenario.runs or _USUAL_RUNS,
                options,
            )
            rows.append({"links": condition, "method": name} | flying.overall(flying.runs_table(flights)))
    own, plain = rows[0]["cost"], rows[1]["cost"]
    summary = {
        "seed": options.seed,
        **{name: rows[0][name] for name in ("cost", "consensus_s", "runs", "settled", "diverged")},
        "cost_over_lqr": own / plain - 1 if own and plain else None,
        "assumptions": flying.describe(mission)
        | {
            "Training": [
                "It starts as lqr with relay, and learns on random trees and starts, with the scenario's "
                "delay, loss and noise."
            ]
        },
    }
    rounds = pl.DataFrame({"cost_ratio": ratios}).fill_nan(None).with_row_index("round", 1)
    return TrainingResult(
        policy=policy, methods=pl.DataFrame(rows, infer_schema_length=None), rounds=rounds, summary=summary
    )


def _with(mission: Mission, **keys: Any) -> Mission:
    return replace(mission, scenario=mission.scenario.changed("controller", **keys))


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

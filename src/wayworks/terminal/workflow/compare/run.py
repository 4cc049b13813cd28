"""Every method side by side on the paper's experiment, over several seeds."""

from time import perf_counter

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from wayworks.common.console import with_progress
from wayworks.common.parallel import parallel_map
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.learning import METHODS, Learned, train
from wayworks.terminal.learning.experiment import BUILT_IN, FLOOR, Experiment
from wayworks.terminal.learning.scores import busiest_hours
from wayworks.terminal.learning.truths import TRUTHS
from wayworks.terminal.options import CompareOptions
from wayworks.terminal.results import Comparison

_SETTLED = 0.02


def run_comparison(options: CompareOptions) -> Comparison:
    """Means and standard deviations are over the seeds."""
    jobs = [(options.seed + number, options.rounds, options.truth) for number in range(options.seeds)]
    with threadpool_limits(1):
        done = list(
            with_progress(
                parallel_map(try_methods, jobs, options.workers), total=len(jobs), label="Comparing"
            )
        )
    seeds, rounds, security, elbow = (pl.concat(tables) for tables in zip(*done, strict=True))
    measures = pl.exclude("seed", "population", "method")
    means = seeds.group_by("method", maintain_order=True).agg(
        measures.mean().round(3), pl.col("apfd", "rmse", "mape").std().round(3).name.suffix("_sd")
    )
    summary = {
        "seeds": options.seeds,
        "seed": options.seed,
        "truth": options.truth,
        "methods": means.rows_by_key("method", named=True, unique=True),
        "assumptions": {
            "Experiment": [
                "The truth is synthetic: one of three hidden, rule-based populations, "
                "in the example terminal with every lane open.",
                TRUTHS[options.truth].description,
                "Each seed trains on one morning of 130 flights and 25,051 passengers, "
                "and is scored on three others with new times.",
                "A forecast is the mean of 10 runs, and the truth one run. "
                "The noise floor is the hidden population's own forecast.",
            ],
            "Scores": [
                "APFD is the share of zones and 10-minute intervals within 20%, or five people, "
                "while the terminal is in use.",
                "RMSE and MAPE are for passengers screened in 10 minutes, over the busiest six hours.",
                "Training time is on one core, while other seeds may run beside it. "
                f"A method has settled once its APFD is within {_SETTLED} of its last five rounds'.",
            ],
        },
    }
    return Comparison(
        methods=means.filter(pl.col("method") != FLOOR),
        seeds=seeds,
        rounds=rounds,
        security=security,
        elbow=elbow,
        summary=summary,
    )


def try_methods(job: tuple[int, int | None, str]) -> tuple[pl.DataFrame, ...]:
    """One seed's scores, learning curves, flow through security on a new morning, and elbow curve."""
    seed, rounds, difficulty = job
    experiment = Experiment.of(seed, difficulty=difficulty)
    (observed_day, actual), untrained = (
        experiment.new[0],
        {BUILT_IN: Behaviour.built_in(), FLOOR: experiment.truth},
    )
    hours = busiest_hours(actual.screened)
    scores, curves, flows, errors = [], [], {"truth": actual.screened}, []
    for method in (*METHODS, *untrained):
        start = perf_counter()
        learned = (
            Learned(untrained[method], [])
            if method in untrained
            else train(method, experiment.model, [experiment.training], seed=seed, rounds=rounds)
        )
        training_s, curve = perf_counter() - start, np.array(learned.apfd_by_round)
        forecasts = experiment.forecasts(learned.behaviour)
        settled = 1 + int(np.argmax(curve >= curve[-5:].mean() - _SETTLED)) if len(curve) else None
        scores.append(
            {
                "population": experiment.truth.name,
                "method": method,
                **experiment.score(forecasts),
                "training_s": training_s,
                "settled_round": settled,
            }
        )
        curves += [{"method": method, "round": turn, "apfd": each} for turn, each in enumerate(curve, 1)]
        flows[method], errors = forecasts[0].screened, errors or learned.inertia_by_groups
    tables = (
        pl.DataFrame(scores),
        pl.DataFrame(curves),
        pl.DataFrame(
            {"time": observed_day.day.times[hours], **{name: flow[hours] for name, flow in flows.items()}}
        ),
        pl.DataFrame({"groups": np.arange(len(errors)) + 1, "squared_error": errors}),
    )
    return tuple(
        table.with_columns(pl.selectors.float().round(4)).select(pl.lit(seed).alias("seed"), pl.all())
        for table in tables
    )

"""Learning a behaviour from the user's own occupancy, and checking it on a day that was held out."""

from functools import partial

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from wayworks.common.console import with_progress
from wayworks.common.errors import listed
from wayworks.terminal.learning import ObservedDay, train
from wayworks.terminal.learning.experiment import predict
from wayworks.terminal.learning.scores import apfd
from wayworks.terminal.observations import Occupancy
from wayworks.terminal.options import LearnOptions
from wayworks.terminal.results import Learning
from wayworks.terminal.workflow.learn.observed_days import MOST_DAYS, open_occupancy, prepare_days
from wayworks.terminal.workflow.shared.inputs import Inputs, open_inputs

_SCORING_RUNS = 10


def run_learning(options: LearnOptions) -> Learning:
    """With two days or more, the last is held out."""
    inputs = open_inputs(options)
    occupancy = open_occupancy(inputs, options)
    model, observed_days = prepare_days(inputs, occupancy, options)
    training, scored = observed_days[:-1] or observed_days, observed_days[-1]
    with threadpool_limits(1):
        learned = train(
            options.method,
            model,
            training,
            seed=options.seed,
            rounds=options.rounds,
            discount_by_duration=options.discount == "duration",
            workers=options.workers,
            watch=lambda turns: with_progress(turns, total=len(turns), label="Learning"),
        )
    run = partial(predict, observed_day=scored, runs=_SCORING_RUNS, seed=options.seed)
    people = {"learned": run(model.with_behaviour(learned.behaviour)).people, "built_in": run(model).people}
    names = np.array([zone.name for zone in model.terminal.zones])
    seen = np.any([~np.isnan(observed_day.occupancy).all(axis=0) for observed_day in training], axis=0)
    interval, zone = np.indices(scored.occupancy.shape).reshape(2, -1)
    values = {name: each.ravel().round(1) for name, each in {"observed": scored.occupancy, **people}.items()}
    summary = {
        "terminal": model.terminal.name,
        "method": options.method,
        "rounds": len(learned.apfd_by_round),
        "training_days": [observed_day.day.date.isoformat() for observed_day in training],
        "scored_day": scored.day.date.isoformat(),
        "held_out": len(observed_days) > 1,
        "apfd": round(apfd(people["learned"], scored.occupancy), 3),
        "apfd_built_in": round(apfd(people["built_in"], scored.occupancy), 3),
        "observed_zones": names[seen].tolist(),
        "unobserved_zones": names[~seen].tolist(),
        "seed": options.seed,
        "assumptions": _assumptions(inputs, occupancy, observed_days),
    }
    return Learning(
        behaviour=learned.behaviour,
        zones=pl.DataFrame(
            {"time": scored.day.times[interval], "zone": names[zone], **values}, nan_to_null=True
        ),
        rounds=pl.DataFrame({"apfd": np.round(learned.apfd_by_round, 3)}).with_row_index("round", 1),
        summary=summary,
        inputs=options.files,
    )


def _assumptions(
    inputs: Inputs, occupancy: Occupancy, observed_days: list[ObservedDay]
) -> dict[str, list[str]]:
    levels = [observed_day.draw.guessed_level for observed_day in observed_days]
    if all(observed_day.traffic.is_known for observed_day in observed_days):
        level = f"The number of passengers comes from the {'counts' if inputs.counts else 'schedule'}."
    elif set(levels) == {1}:
        level = (
            "The number of passengers is guessed from seats, "
            "and any error in it is learned as behaviour. Add --counts."
        )
    else:
        level = (
            "Passengers guessed from seats are scaled to each day's occupancy, "
            f"by {listed(f'{each:.2f}' for each in levels)}."
        )
    return {
        "Inputs": [
            occupancy.note,
            f"Days with both flights and occupancy: {len(observed_days)}. "
            f"At most the last {MOST_DAYS} are used.",
            level,
        ],
        "Scores": [
            "APFD is the share of observed zones and intervals in which the forecast is within 20%, "
            "or five people.",
            f"Forecasts are means of {_SCORING_RUNS} runs, "
            f"in intervals of {observed_days[0].day.interval_s // 60} minutes.",
            "Everyone observed is taken to be a departing passenger.",
        ],
    }

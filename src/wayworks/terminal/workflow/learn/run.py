"""Learning a behaviour from the user's own occupancy, and checking it on a day that was held out."""

from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from wayworks.common.console import with_progress
from wayworks.common.days import DAY
from wayworks.terminal.engine import Model
from wayworks.terminal.learning import train
from wayworks.terminal.learning.prediction import mean_people, predict
from wayworks.terminal.learning.scores import apfd
from wayworks.terminal.learning.sensors import Sensors, knot_weights
from wayworks.terminal.observations import Occupancy
from wayworks.terminal.options import LearnOptions
from wayworks.terminal.results import Learning
from wayworks.terminal.workflow.learn.assumptions import SCORING_RUNS, describe
from wayworks.terminal.workflow.learn.observed_days import (
    Observations,
    open_occupancy,
    prepare_days,
)
from wayworks.terminal.workflow.shared.inputs import open_inputs


def run_learning(options: LearnOptions) -> Learning:
    """With two days or more, the last is held out."""
    inputs = open_inputs(options)
    occupancy = open_occupancy(inputs, options)
    with threadpool_limits(1):
        observed = prepare_days(inputs, occupancy, options)
        model, scored = observed.model, observed.days[-1]
        learned = train(
            options.method,
            model,
            observed.training,
            seed=options.seed,
            rounds=options.rounds,
            discount_by_duration=options.discount == "duration",
            in_devices=occupancy.in_devices,
            workers=options.workers,
            watch=lambda turns: with_progress(turns, total=len(turns), label="Learning"),
        )
        (own, sensors), (built_in, _) = (
            _forecast(each, observed, occupancy, options)
            for each in (model.with_behaviour(learned.behaviour), model)
        )
    forecasts = {"learned": own, "built_in": built_in, "yesterday": _yesterday(occupancy, observed)}
    names = np.array([zone.name for zone in model.terminal.zones])
    seen = np.any([~np.isnan(each.occupancy).all(axis=0) for each in observed.training], axis=0)
    interval, zone = np.indices(scored.occupancy.shape).reshape(2, -1)
    values = {
        name: each.ravel().round(1) for name, each in {"observed": scored.occupancy, **forecasts}.items()
    }
    summary = {
        "terminal": model.terminal.name,
        "method": options.method,
        "rounds": len(learned.apfd_by_round),
        "unit": "devices" if occupancy.in_devices else "people",
        "training_days": [each.day.date.isoformat() for each in observed.training],
        "scored_day": scored.day.date.isoformat(),
        "held_out": len(observed.days) > 1,
        **_scores(forecasts, scored.occupancy),
        "observed_zones": names[seen].tolist(),
        "unobserved_zones": names[~seen].tolist(),
        "taxi_min": observed.taxi_min,
        "blur_min": sensors and sensors.blur_min,
        "seed": options.seed,
        "assumptions": describe(inputs, occupancy, observed, sensors),
    }
    return Learning(
        behaviour=learned.behaviour,
        zones=pl.DataFrame(
            {"time": scored.day.times[interval], "zone": names[zone], **values}, nan_to_null=True
        ),
        rounds=pl.DataFrame({"apfd": np.round(learned.apfd_by_round, 3)}).with_row_index("round", 1),
        sensors=_sensor_table(sensors, names),
        summary=summary,
        inputs=options.files,
    )


def _forecast(
    model: Model, observed: Observations, occupancy: Occupancy, options: LearnOptions
) -> tuple[np.ndarray, Sensors | None]:
    """The scored day in the occupancy's unit. Any sensors are fitted to this behaviour, on the other days."""
    scored = observed.days[-1]
    people = predict(model, scored, runs=SCORING_RUNS, seed=options.seed).people
    if not occupancy.in_devices:
        return people, None
    sensors = Sensors.best(
        observed.training, mean_people(model, observed.training, options.seed, options.workers)
    )
    return sensors.count(people, scored.day), sensors


def _yesterday(occupancy: Occupancy, observed: Observations) -> np.ndarray:
    """[interval, zone]: the latest earlier observation at each time of the scored day."""
    scored = observed.days[-1]
    latest, clock = np.full(scored.occupancy.shape, np.nan), scored.day.times.dt.replace_time_zone(None)
    for earlier in observed.days[:-1]:
        back = (scored.day.date - earlier.day.date).days * DAY
        own = occupancy.people(clock - back, scored.day.interval_s // 60)
        latest = np.where(np.isnan(own), latest, own)
    return latest


def _scores(forecasts: dict[str, np.ndarray], observed: np.ndarray) -> dict[str, Any]:
    """Each is scored where it has a value: a zone first seen on that day has no sensors, nor a past."""
    names = {"learned": "apfd", "built_in": "apfd_built_in", "yesterday": "apfd_yesterday"}
    cells = {name: np.where(np.isnan(each), np.nan, observed) for name, each in forecasts.items()}
    return {
        key: None
        if np.isnan(cells[name]).all() and name == "yesterday"
        else round(apfd(forecasts[name], cells[name]), 3)
        for name, key in names.items()
    }


def _sensor_table(sensors: Sensors | None, zones: np.ndarray) -> pl.DataFrame:
    schema = {"zone": pl.String, "hour": pl.Int64, "share": pl.Float64, "background": pl.Float64}
    if sensors is None:
        return pl.DataFrame(schema=schema)
    knots = knot_weights(60 * np.arange(24) + 30)
    shares, backgrounds = ((knots @ each).T.ravel() for each in (sensors.shares, sensors.backgrounds))
    columns = [zones.repeat(24), np.tile(np.arange(24), len(zones)), shares.round(3), backgrounds.round(1)]
    return pl.DataFrame(columns, schema).drop_nans()

"""Learning a behaviour from the user's own occupancy, and checking it on a day that was held out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from wayworks.common.console import with_progress
from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError, listed
from wayworks.common.tables import Source
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.demand import Draw
from wayworks.terminal.engine import Model
from wayworks.terminal.learning import Lesson, train
from wayworks.terminal.learning.experiment import predict
from wayworks.terminal.learning.scores import apfd
from wayworks.terminal.observations import OCCUPANCY_COLUMNS, Occupancy, read_occupancy
from wayworks.terminal.workflow.daily import ready_days
from wayworks.terminal.workflow.inputs import Inputs, reading_of
from wayworks.terminal.workflow.options import INTERVALS_MIN, ForecastOptions, LearnOptions
from wayworks.terminal.workflow.preparation import prepare_study

_MOST_DAYS = 29
_SCORING_RUNS = 10
_ENOUGH_SEEN = 0.6  # the share of all people that must be in observed zones, to tell the day's level


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LearningResult:
    """`docs/terminal/results.md` explains each column."""

    behaviour: Behaviour
    zones: pl.DataFrame
    rounds: pl.DataFrame
    summary: Mapping[str, Any]


def run_learning(inputs: Inputs, source: Source, options: LearnOptions) -> LearningResult:
    """With two days or more, the last is held out."""
    occupancy = _read(inputs, source, options)
    model, lessons = _lessons(inputs, occupancy, options)
    training, scored = lessons[:-1] or lessons, lessons[-1]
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
    run = partial(predict, lesson=scored, runs=_SCORING_RUNS, seed=options.seed)
    people = {"learned": run(model.with_behaviour(learned.behaviour)).people, "built_in": run(model).people}
    names = np.array([zone.name for zone in model.terminal.zones])
    seen = np.any([~np.isnan(lesson.observed).all(axis=0) for lesson in training], axis=0)
    interval, zone = np.indices(scored.observed.shape).reshape(2, -1)
    values = {name: each.ravel().round(1) for name, each in {"observed": scored.observed, **people}.items()}
    summary = {
        "terminal": model.terminal.name,
        "method": options.method,
        "rounds": len(learned.apfd_by_round),
        "training_days": [lesson.day.date.isoformat() for lesson in training],
        "scored_day": scored.day.date.isoformat(),
        "held_out": len(lessons) > 1,
        "apfd": round(apfd(people["learned"], scored.observed), 3),
        "apfd_built_in": round(apfd(people["built_in"], scored.observed), 3),
        "observed_zones": names[seen].tolist(),
        "unobserved_zones": names[~seen].tolist(),
        "seed": options.seed,
        "assumptions": _assumptions(inputs, occupancy, lessons),
    }
    return LearningResult(
        behaviour=learned.behaviour,
        zones=pl.DataFrame(
            {"time": scored.day.times[interval], "zone": names[zone], **values}, nan_to_null=True
        ),
        rounds=pl.DataFrame({"apfd": np.round(learned.apfd_by_round, 3)}).with_row_index("round", 1),
        summary=summary,
    )


def _read(inputs: Inputs, source: Source, options: LearnOptions) -> Occupancy:
    terminal = inputs.terminal
    if not terminal.zones:
        raise InputError(
            "Learning needs the zones that were observed. Give a --terminal file with its layout."
        )
    reading = replace(
        reading_of(OCCUPANCY_COLUMNS, options),
        sheet=options.occupancy_sheet,
        sheet_option="--occupancy-sheet",
    )
    floors_m2 = {zone.name: zone.floor_m2 for zone in terminal.zones}
    return read_occupancy(
        source,
        floors_m2,
        unit=options.unit,
        reading=reading,
        labels=options.time_labels,
        timezone=terminal.timezone,
    )


def _lessons(inputs: Inputs, occupancy: Occupancy, options: LearnOptions) -> tuple[Model, list[Lesson]]:
    """The latest days that have both flights and people. Any counts are replayed."""
    inputs = replace(
        inputs,
        terminal=inputs.terminal.model_copy(update={"passengers": inputs.terminal.passengers.steady()}),
    )
    observed = occupancy.dates
    schedule = inputs.schedule(observed[0])
    flown = schedule.departures(max(observed[0], observed[-1] - 799 * DAY), observed[-1]).filter(
        pl.col("left_out").is_null()
    )
    dates = sorted(set(observed) & set(flown["departure"].dt.date()))[-_MOST_DAYS:]
    if not dates:
        raise InputError(
            f"{occupancy.name} runs from {observed[0]} to {observed[-1]}, "
            "and the schedule has no flights then. "
            "Give the schedule of the days that were observed."
        )
    if inputs.counts and inputs.counts.first_day > dates[-1]:
        raise InputError(f"{inputs.counts.name} starts after the observed days. Give their counts, or none.")
    interval = next(minutes for minutes in INTERVALS_MIN if minutes >= max(occupancy.interval_min, 10))
    span = ForecastOptions(
        date=dates[0],
        days=(dates[-1] - dates[0]).days + 1,
        as_of=inputs.counts and midnight(dates[-1] + DAY),
        interval=interval,
        runs=1,
    )
    study = prepare_study(inputs, Behaviour.built_in(), span, schedule)
    draw = Draw(np.uint64(0), hourly=study.fitted.factors[0]) if study.fitted else Draw(np.uint64(0))
    lessons = [
        Lesson(ready.day, ready.demand, draw, occupancy.people(ready.day.times, interval))
        for ready in ready_days(study, dates)
    ]
    lessons = [lesson for lesson in lessons if len(lesson.parties(0))]
    if not lessons:
        raise InputError("The schedule has no passengers on the observed days. Check its passengers column.")
    return study.model, [_at_observed_level(study.model, lesson) for lesson in lessons]


def _at_observed_level(model: Model, lesson: Lesson) -> Lesson:
    """A wrong guess at the number of passengers must not be learned as their behaviour."""
    people = predict(model, lesson, runs=1, seed=0).people
    seen = ~np.isnan(lesson.observed)
    if (
        lesson.demand.loads["known"].all()
        or people[seen].sum() <= _ENOUGH_SEEN * people[seen.any(axis=1)].sum()
    ):
        return lesson
    level = float(np.clip(lesson.observed[seen].sum() / people[seen].sum(), 0.2, 3))
    return replace(lesson, draw=replace(lesson.draw, guessed_level=level))


def _assumptions(inputs: Inputs, occupancy: Occupancy, lessons: list[Lesson]) -> dict[str, list[str]]:
    levels = [lesson.draw.guessed_level for lesson in lessons]
    if all(lesson.demand.loads["known"].all() for lesson in lessons):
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
            f"Days with both flights and occupancy: {len(lessons)}. At most the last {_MOST_DAYS} are used.",
            level,
        ],
        "Scores": [
            "APFD is the share of observed zones and intervals in which the forecast is within 20%, "
            "or five people.",
            f"Forecasts are means of {_SCORING_RUNS} runs, "
            f"in intervals of {lessons[0].day.interval_s // 60} minutes.",
            "Everyone observed is taken to be a departing passenger.",
        ],
    }

"""The paper's experiment on synthetic truth: learn from one morning, and forecast others."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from wayworks.terminal import example
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.demand import Draw, expect_passengers, with_journeys
from wayworks.terminal.engine import Model, assign_gates, build_model, prepare_day, prepare_traffic
from wayworks.terminal.layout import Terminal
from wayworks.terminal.learning.observed_days import ObservedDay
from wayworks.terminal.learning.populations import POPULATIONS, population
from wayworks.terminal.learning.prediction import Prediction, predict
from wayworks.terminal.learning.scores import apfd, flow_errors
from wayworks.terminal.learning.truths import TRUTHS
from wayworks.terminal.schedule import read_schedule

BUILT_IN, FLOOR = "built-in", "noise floor"  # the untrained models that the methods are set beside

_NEW_MORNINGS = 3
_RUNS = 10


@dataclass(frozen=True)
class Experiment:
    """One seed's hidden population, the morning that it was watched, and the mornings to forecast."""

    seed: int
    model: Model  # as the learners know it
    hidden: Model
    truth: Behaviour
    training: ObservedDay
    new: list[tuple[ObservedDay, Prediction]]

    @classmethod
    def of(cls, seed: int, *, demand: float = 1, difficulty: str = "easy") -> Self:
        """Seeds take the populations in turn. `demand` multiplies the passengers of the new mornings."""
        truth = population(list(POPULATIONS)[seed % len(POPULATIONS)])
        model, random = build_model(study_terminal(), truth), np.random.default_rng(seed)
        differences, secrets = TRUTHS[difficulty], np.random.default_rng([seed, 1])
        hidden = differences.terminal(model, secrets)
        date = dt.date.fromisoformat(example.DATE)
        flights = read_schedule(example.SCHEDULE).departures(date, date)
        mornings = []
        for level in (1, *[demand] * _NEW_MORNINGS):
            planned = _planned(model, _retimed(flights, random))
            real = _morning(hidden, differences.flown(planned, secrets), level)
            actual = predict(hidden, real, runs=1, seed=int(random.integers(2**32, 2**63)))
            mornings.append((replace(_morning(model, planned, level), occupancy=actual.people), actual))
        return cls(seed, model, hidden, truth, mornings[0][0], mornings[1:])

    def forecasts(self, behaviour: Behaviour, runs: int = _RUNS) -> list[Prediction]:
        """The truth's own are made in the hidden terminal, but know nothing of the noise in demand."""
        model = self.hidden if behaviour is self.truth else self.model.with_behaviour(behaviour)
        return [predict(model, observed_day, runs=runs, seed=self.seed) for observed_day, _ in self.new]

    def score(self, forecasts: list[Prediction]) -> dict[str, float]:
        """Means over the new mornings."""
        scores = [
            {
                "apfd": apfd(forecast.people, actual.people),
                **flow_errors(forecast.screened, actual.screened),
                "apfd_10": apfd(forecast.people, actual.people, 0.1),
                "apfd_occupied": apfd(forecast.people, actual.people, occupied_only=True),
            }
            for forecast, (_, actual) in zip(forecasts, self.new, strict=True)
        ]
        return pl.DataFrame(scores).mean().row(0, named=True)


def study_terminal() -> Terminal:
    """The example with every lane open, and with passengers who come as expected."""
    terminal = Terminal.load(example.TERMINAL)
    for process in terminal.processes:
        facilities = tuple(each.model_copy(update={"roster": None}) for each in process.facilities)
        terminal = terminal.with_process(process, facilities=facilities)
    return terminal.model_copy(update={"passengers": terminal.passengers.steady()})


def _retimed(flights: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    """The same flights in the same six hours, in a new order and with new peaks."""
    minutes = np.arange(0, 360, 5)
    busyness = 1 + 0.4 * np.sin(2 * np.pi * (minutes / random.uniform(120, 300) + random.random()))
    shares = random.permutation(np.arange(flights.height) + 0.5) / flights.height
    leaves = minutes[np.searchsorted(busyness.cumsum() / busyness.sum(), shares)]
    return flights.with_columns(departure=flights["departure"][0] + pl.duration(minutes=pl.lit(leaves))).sort(
        "departure", maintain_order=True
    )


def _planned(model: Model, flights: pl.DataFrame) -> pl.DataFrame:
    terminal = model.terminal
    return assign_gates(model, with_journeys(expect_passengers(flights, terminal.passengers), terminal))


def _morning(model: Model, flights: pl.DataFrame, level: float) -> ObservedDay:
    day = prepare_day(model, flights, flights["departure"][0].date(), interval_min=10)
    return ObservedDay(day, prepare_traffic(model, day), Draw(np.uint64(0), known_level=level), np.empty(0))

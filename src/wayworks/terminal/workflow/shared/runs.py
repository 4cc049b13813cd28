"""Many runs of each day, spread over the cores. Only one day's runs are held at a time."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np

from wayworks.common.console import with_progress
from wayworks.common.parallel import parallel_map
from wayworks.terminal.demand import Draw
from wayworks.terminal.engine import Day, Model, Outcome, Traffic, simulate
from wayworks.terminal.workflow.shared.days import draws_of, ready_days
from wayworks.terminal.workflow.shared.study import Study

_BATCH_RUNS = 5
_HISTOGRAMS = ("waits", "journey_times")


@dataclass(frozen=True)
class Batch:
    """A few runs of one day."""

    model: Model
    day: Day
    traffic: Traffic
    draws: Sequence[Draw]
    waiting: np.ndarray | None = None  # parties that every run has

    def parties(self, draw: Draw) -> np.ndarray:
        drawn = self.traffic.parties(draw)
        return drawn if self.waiting is None else np.concatenate([drawn, self.waiting], dtype=drawn.dtype)


def run_days(study: Study) -> Iterator[tuple[Day, Outcome]]:
    """Each day's runs as one outcome: its histograms are pooled, and its other measures lead with the run."""
    total = len(study.dates) * len(range(0, study.options.runs, _BATCH_RUNS))
    done = parallel_map(run_batch, _batches(study, study.dates), study.options.workers)
    for _, batches in groupby(
        with_progress(done, total=total, label="Simulating"), lambda each: each[0].date
    ):
        day, first = next(batches)
        yield day, _joined(chain([first], (runs for _, runs in batches)), np.concatenate)  # noqa: B031


def run_day(study: Study, date: dt.date) -> tuple[Day, Outcome]:
    """One of those days, with no progress shown."""
    days, batches = zip(*parallel_map(run_batch, _batches(study, [date]), study.options.workers), strict=True)
    return days[0], _joined(batches, np.concatenate)


def run_batch(batch: Batch) -> tuple[Day, Outcome]:
    """Draw and simulate the passengers of each run."""
    outcomes = (simulate(batch.model, batch.day, batch.parties(draw), seed=draw.seed) for draw in batch.draws)
    return batch.day, _joined(outcomes, np.stack)


def _batches(study: Study, dates: list[dt.date]) -> Iterator[Batch]:
    draws = draws_of(study)
    for ready in ready_days(study, dates):
        waiting = study.waiting[1] if study.waiting and study.waiting[0] == ready.day.date else None
        for first in range(0, len(draws), _BATCH_RUNS):
            yield Batch(study.model, ready.day, ready.traffic, draws[first : first + _BATCH_RUNS], waiting)


def _joined(outcomes: Iterable[Outcome], join: Callable[[list[np.ndarray]], np.ndarray]) -> Outcome:
    """Histograms are large, so they are added up as they come."""
    measures, pooled = defaultdict(list), dict.fromkeys(_HISTOGRAMS, np.zeros((), np.int64))
    for outcome in outcomes:
        for name, values in vars(outcome).items():
            if name in pooled:
                pooled[name] = pooled[name] + values
            else:
                measures[name].append(values)
    return Outcome(**pooled, **{name: join(arrays) for name, arrays in measures.items()})

"""Simulating the design day in a building of given sizes, and judging each part as a forecast would."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from wayworks.common.parallel import parallel_map
from wayworks.terminal.engine import Day, Outcome, build_model
from wayworks.terminal.metrics.failures import LIMIT_MIN, tells_of_waits
from wayworks.terminal.metrics.statistics import SERVED_SHARE, wait_percentile_s
from wayworks.terminal.sizing.parts import AREA, Part, with_sizes
from wayworks.terminal.sizing.search import Verdict
from wayworks.terminal.workflow.shared.days import draws_of, measure_landside_s, ready_days
from wayworks.terminal.workflow.shared.growth import with_growth
from wayworks.terminal.workflow.shared.runs import Batch, run_batch, run_day
from wayworks.terminal.workflow.shared.study import Study

_QUICK_PASSENGERS = 1_000_000  # in all the runs of a quick trial
_FEWEST_RUNS = 14
_BATCH_RUNS = 4
_SURELY = 1.15  # a sample's arrivals are an estimate

Sample = list[tuple[float, Outcome]]  # some runs, and how many each of them stands for


class Trials:
    """One study's building, with other sizes and more traffic. Every trial has the same luck."""

    def __init__(self, study: Study, parts: list[Part], growth: float, load_limit: float) -> None:
        self.study, self.parts, self.growth, self.load_limit = study, parts, growth, load_limit
        self.made = 0
        self._verdicts: dict[tuple[bool, float, bytes], Verdict] = {}
        self._last_full: tuple[bytes, Study, Day, Outcome] | None = None

    @cached_property
    def passengers(self) -> float:
        """Those of the day before growth, both ways."""
        study = self.study
        leaving = study.flights.filter(pl.col("departure").dt.date() == study.dates[0])
        return float(
            pl.concat([leaving["originating"], leaving["connecting"], study.arriving["aboard"]]).sum()
        )

    def full(self, sizes: np.ndarray, growth: float | None = None) -> Verdict:
        """All the runs."""
        return self._verdict(sizes, growth or self.growth, is_full=True)

    def quick(self, sizes: np.ndarray, growth: float | None = None) -> Verdict:
        """The busiest runs, which decide the waits, and a few for all the rest. A small day has them all."""
        return self._verdict(sizes, growth or self.growth, is_full=False)

    def outcome(self, sizes: np.ndarray) -> tuple[Study, Day, Outcome]:
        """A full trial's study and runs."""
        if not self._last_full or self._last_full[0] != sizes.tobytes():
            study = self._built(sizes, self.growth)
            self._last_full = (sizes.tobytes(), study, *run_day(study, study.dates[0]))
        return self._last_full[1:]

    def _verdict(self, sizes: np.ndarray, growth: float, *, is_full: bool) -> Verdict:
        runs = max(int(_QUICK_PASSENGERS / max(growth * self.passengers, 1)), _FEWEST_RUNS)
        is_full |= 1.25 * runs >= self.study.options.runs
        if (key := (is_full, growth, sizes.tobytes())) not in self._verdicts:
            self.made += 1
            if is_full and growth == self.growth:
                study, _, outcome = self.outcome(sizes)
                sample = [(1.0, outcome)]
            else:
                study = self._built(sizes, growth)
                sample = _run_sample(study, self.study.options.runs if is_full else runs)
            verdict = _judge(study, self.parts, sample)
            self._verdicts[key] = replace(verdict, certain=verdict.strain > 1) if is_full else verdict
        return self._verdicts[key]

    def _built(self, sizes: np.ndarray, growth: float) -> Study:
        study = self.study
        model = build_model(with_sizes(study.model.terminal, self.parts, sizes.tolist()), study.behaviour)
        moved = pl.col("gate_place") + model.site.processes - study.model.site.processes  # by new belts
        flights, arrivals = (each.with_columns(moved) for each in (study.flights, study.arrivals))
        study = replace(study, model=model, flights=flights, arrivals=arrivals, past=None)
        if study.fitted:
            unmeasured = replace(study, landside_s=np.zeros_like(study.landside_s))
            study = replace(study, landside_s=measure_landside_s(unmeasured, study.fitted))
        return with_growth(study, growth, self.load_limit)


def _run_sample(study: Study, runs: int) -> Sample:
    """The busier half stand for themselves, and the others for equal shares of the remaining runs."""
    draws = sorted(
        draws_of(study), key=lambda draw: -draw.guessed_level * draw.known_level * draw.hourly.mean()
    )
    busy = runs - runs // 2
    weight = (len(draws) - busy) / max(runs - busy, 1)
    others = [draws[busy + int((each + 0.5) * weight)] for each in range(runs - busy)]
    ready = next(ready_days(study))
    jobs = [
        (own_weight, Batch(study.model, ready.day, ready.traffic, own[first : first + _BATCH_RUNS]))
        for own_weight, own in ((1.0, draws[:busy]), (weight, others))
        for first in range(0, len(own), _BATCH_RUNS)
    ]
    done = parallel_map(run_batch, (batch for _, batch in jobs), study.options.workers)
    return [(own_weight, outcome) for (own_weight, _), (_, outcome) in zip(jobs, done, strict=True)]


def _judge(study: Study, parts: list[Part], sample: Sample) -> Verdict:
    terminal, waits = study.model.terminal, _judge_waits(study, sample)
    floors_m2 = np.array([zone.floor_m2 for zone in terminal.zones])
    least_m2 = np.array([terminal.service_levels.least_m2(zone.use) for zone in terminal.zones])
    people = (
        np.sum([weight * each.people.sum(axis=0) for weight, each in sample], axis=0) / study.options.runs
    )
    densest = np.max([each.people.max(axis=(0, 1)) for _, each in sample], axis=0) / floors_m2
    queues = [
        np.max([waits[part.kind, name] for name in part.names_in(terminal)], axis=0)
        for part in parts
        if part.unit != AREA
    ]
    strain, certain = np.reshape(queues, (-1, 2)).T
    return Verdict(
        np.append(strain, people.max(axis=0) * least_m2 / floors_m2),
        np.pad(certain > 0, (0, len(floors_m2))),
        np.pad(densest, (len(queues), 0)),
    )


def _judge_waits(study: Study, sample: Sample) -> dict[tuple[str | None, str], tuple[float, bool]]:
    """Each facility's strain, and whether the sampled runs alone have too many who wait too long."""
    places, runs = study.model.places[: study.model.site.processes], study.options.runs
    firsts = [number for number, place in enumerate(places) if not place.fast_track]
    if not firsts:
        return {}

    def pooled(arrays: list[np.ndarray], weights: list[float]) -> np.ndarray:
        """[interval, facility, ...], with its fast track."""
        return np.add.reduceat(np.tensordot(weights, arrays, 1), firsts, axis=1)

    weights = [weight for weight, _ in sample]
    arrived = pooled([each.arrived.sum(axis=0) for _, each in sample], weights) / runs
    late = [each.over_limit.sum(axis=0) for _, each in sample]
    waits_min = wait_percentile_s(pooled([each.waits for _, each in sample], weights)) / 60
    rows = pl.DataFrame(
        {
            "arrivals": arrived.round(3).ravel(),
            "over_limit": (pooled(late, weights) / runs).round(3).ravel(),
            "wait_p95_min": waits_min.round(3).ravel(),
            "wait_limit_min": np.tile([float(places[each].wait_min) for each in firsts], len(arrived)),
        }
    )
    strain = rows.select(pl.col("wait_p95_min") / LIMIT_MIN * tells_of_waits()).to_numpy()
    seen = pooled(late, [1.0] * len(sample)) / runs
    certain = seen > _SURELY * np.maximum((1 - SERVED_SHARE) * arrived, 0.5)
    found = zip(firsts, strain.reshape(arrived.shape).max(axis=0), certain.max(axis=0), strict=True)
    return {(places[each].process, places[each].name): (own, is_sure) for each, own, is_sure in found}

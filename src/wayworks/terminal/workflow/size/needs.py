"""What each part needs on the design day."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.sparse.csgraph import shortest_path

from wayworks.common.console import with_progress
from wayworks.terminal.engine.gates import serving
from wayworks.terminal.layout import Terminal
from wayworks.terminal.sizing.floors import Floors, fit_floors
from wayworks.terminal.sizing.parts import AREA, BELTS, MOST_BELTS, SERVERS, SPEED, Part
from wayworks.terminal.sizing.search import Bounds, Trial, Verdict, bisect, settle, trim
from wayworks.terminal.workflow.shared.study import Study
from wayworks.terminal.workflow.size.trials import Trials

_AMPLE = {SERVERS: 20_000, SPEED: 1000, AREA: 1e7}
_SPEED_RESERVE = 1.1  # belts that are only just fast enough could never be shared
_ROOMY = 2  # times the floor that the crowd takes up
_STAGES = 6


def find_needs(trials: Trials) -> tuple[np.ndarray, np.ndarray]:
    """Each part's size, and whether any size meets its service level. Those that none does keep pace."""
    parts = trials.parts
    has, units = np.array([part.has for part in parts], float), np.array([part.unit for part in parts])
    ample = np.maximum([_AMPLE.get(each.unit) or _ample_belts(trials, each) for each in parts], has)
    can_meet = trials.quick(ample).strain <= 1
    in_step = np.where(units == SPEED, has, np.ceil(has * max(trials.growth, 1)))
    least = np.select([units == AREA, units == SPEED], [ample, has], 1)
    bounds = Bounds(
        has=has,
        least=np.where(can_meet, least, in_step),
        most=np.where(can_meet, ample, in_step),
        rivals=_rivals(trials.study, parts),
        follows=np.where(units == SPEED, np.arange(len(parts)) - 1, -1),
    )
    *_, sizes = with_progress(_stages(trials, units, bounds), total=_STAGES, label="Sizing")
    return sizes, can_meet


def _stages(trials: Trials, units: np.ndarray, bounds: Bounds) -> Iterator[np.ndarray]:
    """First what must be added to the present building, and then what is spare in that one.

    So the needs hold whether or not anything is taken away. Belts are made faster only if no number of them
    will do. Floors are roomy until all else is settled.
    """
    quick, full, has = trials.quick, trials.full, bounds.has
    is_floor, is_belts, is_speed = units == AREA, units == BELTS, units == SPEED
    adding = replace(bounds, least=bounds.clipped(has))
    yield (sizes := bisect(quick, np.where(is_belts, bounds.most, has), ~is_floor & ~is_belts, adding))
    sizes = np.where(is_speed & (sizes > has), np.ceil(_SPEED_RESERVE * sizes), sizes)
    sizes = settle(quick, bisect(quick, np.where(is_belts, has, sizes), is_belts, adding), adding)
    roomy = np.maximum(has, np.ceil(_ROOMY * sizes * quick(sizes).strain))
    adding, sizes = _fixed(adding, is_floor, roomy), np.where(is_floor, roomy, sizes)
    yield (sizes := settle(full, trim(quick, full, settle(full, sizes, adding), adding), adding))

    sparing = _fixed(replace(bounds, least=np.where(sizes > has, sizes, bounds.least)), is_floor, roomy)
    yield (sizes := bisect(_unbiased(trials, sizes), sizes, sizes > sparing.least, sparing))
    yield (sizes := settle(full, trim(quick, full, settle(full, sizes, sparing), sparing), sparing))

    floors = Floors(
        is_floor=is_floor,
        is_queue=~is_floor & (full(sizes).strain <= 1),
        roomy=roomy,
        walkways=_walkways(trials.study.model.terminal, trials.parts),
        is_kept=np.zeros_like(is_floor),
    )
    sizes, floors = fit_floors(_unbiased(trials, sizes), sizes, floors, rounds=5)
    yield sizes
    settled = np.zeros(0)
    while not np.array_equal(sizes, settled):  # a queue that only just passed may need one more server now
        settled, floors = fit_floors(full, sizes, floors)
        sizes = settle(full, settled, _fixed(sparing, is_floor, settled))
    yield sizes


def _fixed(bounds: Bounds, parts: np.ndarray, sizes: np.ndarray) -> Bounds:
    least, most = (np.where(parts, sizes, each) for each in (bounds.least, bounds.most))
    return replace(bounds, least=least, most=most)


def _unbiased(trials: Trials, near: np.ndarray) -> Trial:
    """Quick trials that agree with a full one at these sizes, wherever a part is under some strain."""
    rough = trials.quick(near).strain
    is_telling = (rough > 0.5) | np.array([part.unit == AREA for part in trials.parts]) & (rough > 0)
    bias = np.divide(trials.full(near).strain, rough, np.ones(len(near)), where=is_telling)

    def trial(sizes: np.ndarray) -> Verdict:
        verdict = trials.quick(sizes)
        return replace(verdict, strain=bias * verdict.strain)

    return trial


def _walkways(terminal: Terminal, parts: list[Part]) -> np.ndarray:
    """[part, part]: how many lie on the way to the first from the second."""
    numbers = {zone.name: number for number, zone in enumerate(terminal.zones)}
    leads = np.eye(len(numbers), dtype=bool)
    for walkway in terminal.walkways:
        one, other = (numbers[name] for name in walkway.between)
        leads[other, one] = True
        leads[one, other] |= not walkway.one_way
    zones = [numbers[part.zone] for part in parts]
    return shortest_path(leads, unweighted=True)[np.ix_(zones, zones)]


def _ample_belts(trials: Trials, part: Part) -> int:
    """One for each of its flights in their busiest hour."""
    study, belts = trials.study, trials.study.model.terminal.process(part.kind).facilities
    own, listed = belts.index(part.facilities[0]), [each.airlines for each in belts]
    carriers = [
        name for name in study.arrivals["carrier"].fill_null("").unique() if serving(listed, name)[own]
    ]
    times = study.arrivals.filter(pl.col("carrier").fill_null("").is_in(carriers))["arrival"]
    minutes = np.sort(times.dt.epoch("s").to_numpy() // 60)
    in_an_hour = (np.searchsorted(minutes, minutes + 60) - np.arange(len(minutes))).max(initial=0)
    return min(int(in_an_hour * max(trials.growth, 1)) + 2, MOST_BELTS)


def _rivals(study: Study, parts: list[Part]) -> np.ndarray:
    """Parts of one process are rivals if some flight's passengers may use either."""
    model, terminal = study.model, study.model.terminal
    rivals = np.eye(len(parts), dtype=bool)
    for process in terminal.processes:
        own = [number for number, part in enumerate(parts) if part.facilities and part.kind == process.name]
        members = [process.facilities.index(parts[each].facilities[0]) for each in own]
        places = np.array(model.places_of(process, fast_track=False))[members]
        listed, usable = [each.airlines for each in process.facilities], []
        for flights, metres in ((study.flights, model.site.metres.T), (study.arrivals, model.site.metres)):
            for carrier, gate, journey in flights.select("carrier", "gate_place", "journey").unique().rows():
                if any(process.name in (s.process, s.on_fail) for s in terminal.journeys[journey].steps):
                    usable.append(serving(listed, carrier)[members] & np.isfinite(metres[gate, places]))
        shared = np.array(usable or [[True] * len(own)])
        rivals[np.ix_(own, own)] |= shared.T @ shared
    for speed in (number for number, part in enumerate(parts) if part.unit == SPEED):
        rivals[speed - 1, speed] = rivals[speed, speed - 1] = True
    return rivals

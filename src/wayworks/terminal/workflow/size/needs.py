"""What each part needs on the design day, and the growth at which the present one fails."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.terminal.engine.gates import serving
from wayworks.terminal.options.size import MOST_GROWTH
from wayworks.terminal.sizing.gates import Stands
from wayworks.terminal.sizing.ladder import first_failures, rungs
from wayworks.terminal.sizing.parts import AREA, BELTS, SERVERS, SPEED, Part
from wayworks.terminal.sizing.search import Bounds, bisect, settle, trim
from wayworks.terminal.workflow.shared.growth import with_growth
from wayworks.terminal.workflow.shared.study import Study
from wayworks.terminal.workflow.size.trials import Trials

LIGHTEST = 0.5  # the least growth that is tried

_AMPLE = {SERVERS: 20_000, SPEED: 1000, AREA: 1e7}
_MOST_BELTS = 60  # that stand together
_SPEED_RESERVE = 1.1  # belts that are only just fast enough could never be shared
_TRIMS = 3
_HEAVIEST_DAY = 400_000  # passengers, beyond which growth is tried only as far as it must be


def find_needs(trials: Trials) -> tuple[np.ndarray, np.ndarray]:
    """Each part's size, and whether any size meets its service level. Those that none does keep pace."""
    parts = trials.parts
    has, units = np.array([part.has for part in parts], float), np.array([part.unit for part in parts])
    ample = np.array(
        [max(_AMPLE.get(each.unit) or _ample_belts(trials, each), each.has) for each in parts], float
    )
    can_meet = (trials.quick(ample).strain <= 1) | (units == AREA)
    in_step = np.where(units == SPEED, has, np.ceil(has * max(trials.growth, 1)))
    bounds = Bounds(
        least=np.where(can_meet, np.where(units == SPEED, has, 1), in_step),
        most=np.where(can_meet, ample, in_step),
        floors=units == AREA,
        rivals=_rivals(trials.study, parts),
        follows=np.where(units == SPEED, np.arange(len(parts)) - 1, -1),
    )
    stages = with_progress(_stages(trials, has, units, bounds), total=5, label="Sizing")
    return list(stages)[-1], can_meet


def _stages(trials: Trials, has: np.ndarray, units: np.ndarray, bounds: Bounds) -> Iterator[np.ndarray]:
    """Belts are made faster only if no number of them will do."""
    first = np.isin(units, (SERVERS, SPEED))
    yield (sizes := bisect(trials.quick, np.where(first, has, bounds.most), first, bounds))
    sizes = np.where((units == SPEED) & (sizes > has), np.ceil(_SPEED_RESERVE * sizes), sizes)
    yield (sizes := bisect(trials.quick, np.where(units == BELTS, has, sizes), units == BELTS, bounds))
    yield (sizes := settle(trials.quick, sizes, bounds))
    yield (sizes := settle(trials.full, sizes, bounds))
    for _ in range(_TRIMS):
        trimmed = settle(trials.full, trim(trials.quick, trials.full, sizes, bounds), bounds)
        sizes, is_done = trimmed, (trimmed == sizes)[~bounds.floors].all()
        if is_done:
            break
    yield sizes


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
    return min(int(in_an_hour * max(trials.growth, 1)) + 2, _MOST_BELTS)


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


def horizon(trials: Trials) -> float:
    """The most growth that is tried."""
    affordable = _HEAVIEST_DAY / max(trials.passengers, 1)
    return round(min(max(affordable, 2, 1.25 * trials.growth), MOST_GROWTH), 1)


def find_limits(trials: Trials) -> np.ndarray:
    """The growth at which each part of the present building first fails, or infinity."""
    has, units = (np.array([getattr(part, key) for part in trials.parts]) for key in ("has", "unit"))
    is_speed = units == SPEED

    def strain_at(growth: float, larger: np.ndarray) -> np.ndarray:
        sizes = np.where(larger > 1, np.ceil(has * larger), has)
        sizes = np.where(units == BELTS, np.minimum(sizes, np.maximum(has, _MOST_BELTS)), sizes)
        return trials.quick(np.where(is_speed, has, sizes), growth).strain

    growths = rungs(min(LIGHTEST, trials.growth), horizon(trials), 1.12, trials.growth)
    climb = with_progress(growths, total=len(growths), label="Growing")
    return first_failures(strain_at, climb, units == AREA)


def stands_at(trials: Trials, growth: float, turn: int | None) -> Stands:
    """The design day's aircraft at their gates."""
    study = with_growth(replace(trials.study, allocation=None), growth, trials.load_limit)
    return Stands.of(study.model, study.flights, study.arrivals, study.dates[0], turn)


def find_gate_limits(trials: Trials, has: np.ndarray, turn: int | None) -> np.ndarray:
    """The same as `find_limits`, for gate areas. Less traffic has the same flights, so it starts today."""

    def strain_at(growth: float, larger: np.ndarray) -> np.ndarray:
        gates = np.ceil(has * larger)
        return stands_at(trials, growth, turn).peaks(gates)[0] / (gates + 0.5)

    growths = rungs(1, horizon(trials), 1.04, max(trials.growth, 1))
    return first_failures(strain_at, growths, np.zeros(len(has), bool))

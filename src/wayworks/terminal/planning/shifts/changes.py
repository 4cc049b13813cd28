"""What published shifts may still become: later or earlier breaks, moves within a pool, and overtime."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from wayworks.common.tables.moments import DAY_MIN
from wayworks.terminal.planning.shifts.duties import DUTY, Workplace, break_offsets, new_duties


def open_duties(
    workplace: Workplace, published: np.ndarray, settled: np.ndarray, now: int | None
) -> np.ndarray:
    """The duties to choose from: a group for each that is `published` or `settled`, and then the new ones.

    From `now`, a new shift needs notice. On a day that has published ones, it is a call-in.
    """
    rules, new = workplace.staff.replanning, new_duties(workplace)
    if now is not None:
        new = new[new["start"] >= now + rules.notice_min]
    is_call_in = np.isin(workplace.day_of(new["start"]), workplace.day_of(published["start"]))
    new["cost"][is_call_in] *= rules.call_in_rate
    groups = [_alternatives(workplace, duty, now or 0) for duty in published]
    groups += [each[None] for each in settled]
    duties = np.concatenate([*groups, np.empty(0, DUTY)])
    duties["group"], duties["staff"] = np.repeat(np.arange(len(groups)), [*map(len, groups)]), 1
    return np.concatenate([duties, new])


def _alternatives(workplace: Workplace, duty: np.void, now: int) -> np.ndarray:
    """The published duty is the first. Nobody is sent home, and a duty has one change besides overtime."""
    staff, variants = workplace.staff, [duty.tolist()]
    longest_min = staff.shifts[duty["shift"]].length_min + round(60 * staff.replanning.most_overtime_h)
    ends = range(duty["end"], duty["start"] + longest_min + 1, staff.step_min) if duty["end"] >= now else ()
    changes = [{}, *_breaks(workplace, duty, now), *_moves(workplace, duty, now)]
    for end, change in product(ends or [duty["end"]], changes):
        variant = dict(zip(DUTY.names or (), variants[0], strict=True)) | change | {"end": end}
        if variant["to"] == variant["place"]:
            variant |= {"leaves": end, "arrives": end}
        elif variant["arrives"] >= end or _walks_in_break(variant):
            continue
        variants.append(tuple(variant.values()))
    duties = workplace.priced(np.array(list(dict.fromkeys(variants)), DUTY))
    return duties[workplace.within_hours(duties) | (np.arange(len(duties)) == 0)]


def _walks_in_break(duty: dict[str, int]) -> bool:
    return duty["leaves"] < duty["break_end"] and duty["break_start"] < duty["arrives"]


def _breaks(workplace: Workplace, duty: np.void, now: int) -> Iterator[dict[str, int]]:
    shift, length = workplace.staff.shifts[duty["shift"]], duty["break_end"] - duty["break_start"]
    if length and shift.break_min and duty["break_start"] >= now:
        for begins in duty["start"] + np.array(break_offsets(shift, workplace.staff.step_min)):
            if now <= begins <= duty["end"] - length:
                yield {"break_start": begins, "break_end": begins + length}


def _moves(workplace: Workplace, duty: np.void, now: int) -> Iterator[dict[str, int]]:
    """Within a day: at once, after the break, or hour by hour. A planned move may be dropped."""
    place, step_min = duty["place"], workplace.staff.step_min
    if duty["leaves"] < now or duty["start"] >= now + DAY_MIN:
        return
    yield {"to": place}
    walk_min = workplace.walk_min(place)
    next_step = -(-(now + walk_min) // step_min) * step_min
    hourly = np.arange(next_step, duty["end"], 60) - walk_min
    for to in workplace.partners(place):
        if duty["start"] >= now + walk_min:
            yield {"place": to, "to": to}
        for leaves in (now, *hourly, duty["break_end"]):
            if leaves >= now and leaves > duty["start"]:
                yield {"to": to, "leaves": leaves, "arrives": leaves + walk_min}

"""A party's class, and the steps of its journey that it takes."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wayworks.common.compiled import Record, step
from wayworks.common.streams import branch, first_above, fraction
from wayworks.terminal.layout import Terminal


class Itineraries(NamedTuple):
    """A terminal's journeys, as the kernels read them. The last group is that of flights in no other."""

    classes: np.ndarray  # [group, class]: cumulative shares
    shares: np.ndarray  # [group, journey, class, step]: the chance that a party takes it
    lengths: np.ndarray  # [journey]: its steps
    belt_steps: np.ndarray  # [journey]: the bit of the step at a belt, or 0
    belt_processes: np.ndarray  # [journey]: that step's process


def list_itineraries(terminal: Terminal) -> Itineraries:
    habits, journeys = terminal.passengers, terminal.all_journeys
    names, processes = list(habits.classes) or [""], [process.name for process in terminal.processes]
    mixes = [*(group.classes or habits.classes for group in habits.groups), habits.classes]
    classes = np.array([[mix.get(name, 0) for name in names] if mix else [1.0] for mix in mixes]).cumsum(
        axis=1
    )
    lengths = np.array([len(journey.steps) for journey in journeys])
    shares = np.zeros((len(mixes), len(journeys), len(names), lengths.max()))
    belt_steps, belt_processes = np.zeros((2, len(journeys)), np.int64)
    for number, journey in enumerate(journeys):
        for position, each in enumerate(journey.steps):
            by_group = [
                *((group.shares or {}).get(each.process, each.share) for group in habits.groups),
                each.share,
            ]
            takes = [not each.classes or name in each.classes for name in names]
            shares[:, number, :, position] = np.outer(by_group, takes)
            if terminal.process(each.process).kind == "belt":
                belt_steps[number], belt_processes[number] = 1 << position, processes.index(each.process)
    return Itineraries(classes / classes[:, -1:], shares, lengths, belt_steps, belt_processes)


def share_passing(flights: pl.DataFrame, terminal: Terminal, process: str) -> pl.Series:
    """The share of each flight's passengers who take a process's step."""
    itineraries = list_itineraries(terminal)
    at_process = np.zeros((len(itineraries.lengths), itineraries.shares.shape[3]))
    for own, journey in zip(at_process, terminal.all_journeys, strict=True):
        own[: len(journey.steps)] = [each.process == process for each in journey.steps]
    mixes = np.diff(itineraries.classes, axis=1, prepend=0)
    shares = np.einsum("ac,gjcs,js->agj", mixes, itineraries.shares, at_process)
    return pl.Series(
        shares[tuple(flights[name].to_numpy() for name in ("class_group", "share_group", "journey"))]
    )


@step
def draw_itinerary(
    itineraries: Itineraries, load: Record, party: Record, journey: int, bits: np.uint64
) -> None:
    """Give a party of a flight's `load` its journey, its class and its steps."""
    party.journey, party.steps = journey, 0
    party.kind = first_above(itineraries.classes[load.class_group], fraction(bits, 3))
    for position in range(itineraries.lengths[journey]):
        share = itineraries.shares[load.share_group, journey, party.kind, position]
        party.steps |= (fraction(bits, 0) > 1 - share) << position
        bits = branch(bits, position)

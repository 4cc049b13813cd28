"""What a user should know of a file of counts: what was left out of it, and where it has gaps."""

import numpy as np

from wayworks.common.errors import counted, listed, quoted
from wayworks.terminal.observations.counts import HOUR_SLOTS, Counts

_LEAST_SHARE = 0.005  # of the passengers, in all or on the last day


def describe_counts(counts: Counts) -> list[str]:
    """A sentence or two for each thing."""
    return [
        *counts.left_out,
        *_never_passed(counts),
        *_gaps_everywhere(counts),
        *_gaps_at_checkpoints(counts),
    ]


def _never_passed(counts: Counts) -> list[str]:
    totals = zip(counts.grid.names, counts.grid.people.sum(axis=(0, 1)), strict=True)
    names = [quoted(name) for name, people in totals if not people]
    return [f"Nobody is ever counted at {listed(names)}, which is taken to mean closed."] if names else []


def _gaps_everywhere(counts: Counts) -> list[str]:
    seen = np.flatnonzero(counts.coverage)
    if not len(seen):
        return []
    gaps = counts.coverage == 0
    gaps.flat[: seen[0]] = gaps.flat[seen[-1] :] = False
    people, known = np.nan_to_num(counts.estimated), (counts.coverage > 0).sum(axis=0)
    usual = np.where(known, people.sum(axis=0) / np.maximum(known, 1), people.mean())
    if not _matters((gaps * usual).sum(axis=1), people.sum(axis=1)):
        return []
    last = np.datetime64(counts.first_day) + np.flatnonzero(gaps.any(axis=1))[-1]
    return [
        f"No checkpoint has a count for {_duration(gaps.sum() / HOUR_SLOTS)}, last on {last}. "
        "That time is taken as unknown, not as empty."
    ]


def _gaps_at_checkpoints(counts: Counts) -> list[str]:
    grid, outages = counts.grid, counts.outages
    unknown = outages.unknown & (outages.coverage > 0)[..., None]
    missed, people = (outages.completed - grid.people).sum(axis=1), grid.people.sum(axis=(1, 2))
    places = np.flatnonzero([_matters(own, people) for own in missed.T])
    if not len(places):
        return []
    gaps = listed(
        f"{quoted(grid.names[place])} for {_duration(unknown[..., place].sum() / grid.hour_steps)} "
        f"(last on {grid.date(np.flatnonzero(unknown[..., place].any(axis=1))[-1])})"
        for place in places
    )
    what = "are missing or stuck at 0" if (unknown & grid.listed)[..., places].any() else "are missing"
    return [
        f"Counts {what} at {gaps}. They are taken as unknown, and estimated from the other checkpoints. "
        'Where a checkpoint was shut, write "closed".'
    ]


def _matters(missed: np.ndarray, people: np.ndarray) -> bool:
    """Both are by day."""
    return missed.sum() > _LEAST_SHARE * people.sum() or missed[-1] > _LEAST_SHARE * people[-1]


def _duration(hours: float) -> str:
    return counted(hours, "hour") if hours >= 1 else counted(60 * hours, "minute")

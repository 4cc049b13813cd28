"""Each period's wait with its band, and how well weeks that were held out are predicted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wayworks.terminal.queue_fit.fitting import fit_queue
from wayworks.terminal.queue_fit.periods import Periods, Queue
from wayworks.terminal.queue_fit.replay import Replay, band_min

LEARN_DAYS, TEST_DAYS, EVERY_DAYS = 56, 7, 48
MOST_TRIALS = 8

_DRAWS = 64
_BLOCK_DAYS = 28  # are drawn at a time, to bound the memory


def predict_waits(periods: Periods, queue: Queue, *, seed: int, servers: float = 1) -> np.ndarray:
    """[3, period]: the mean wait, and its band. Each block is run with the day on either side."""
    waits_min, days = np.zeros((3, len(periods))), periods.days
    blocks = (days - days[0]) // _BLOCK_DAYS
    for block in np.unique(blocks):
        own = blocks == block
        around = (days >= days[own][0] - 1) & (days <= days[own][-1] + 1)
        replay = Replay(periods.where(around), queue, draws=_DRAWS, seed=seed + int(block))
        mean_min, draws_min = replay.waits_min(queue, servers)
        waits_min[:, own] = np.vstack([mean_min, band_min(draws_min)])[:, own[around]]
    return waits_min


@dataclass(frozen=True)
class Trial:
    """Learn from the periods before `first_day`, and predict the others."""

    periods: Periods
    first_day: int
    prior: Queue
    seed: int


def list_trials(periods: Periods, prior: Queue, seed: int) -> Iterator[Trial]:
    """A week after every 48 days, from day 56. A shorter log holds out its end: a week, or its last third."""
    days = np.unique(periods.days[periods.measured])
    firsts = np.arange(days[0] + LEARN_DAYS, days[-1] - TEST_DAYS + 2, EVERY_DAYS) if len(days) else days
    firsts = [
        each
        for each in firsts
        if _has_any(days, each - LEARN_DAYS, each) and _has_any(days, each, each + TEST_DAYS)
    ]
    if not firsts and len(days) > 1:
        firsts = [days[-min(max(len(days) // 3, 1), TEST_DAYS)]]
    for first in firsts[-MOST_TRIALS:]:
        if _has_any(days, first - LEARN_DAYS, first):
            own = (periods.days >= first - LEARN_DAYS) & (periods.days < first + TEST_DAYS)
            yield Trial(periods.where(own), int(first), prior, seed)


def run_trial(trial: Trial) -> dict[str, np.ndarray]:
    """Columns for the held-out periods that were measured: the fit's waits, and the baselines'."""
    periods, is_past = trial.periods, trial.periods.days < trial.first_day
    past, near = periods.where(is_past), periods.where(periods.days >= trial.first_day - 1)
    scored = near.measured & (near.days >= trial.first_day)
    fitted, assumed = (
        predict_waits(near, queue, seed=trial.seed)[:, scored]
        for queue in (fit_queue(past, trial.prior, seed=trial.seed).queue, trial.prior)
    )
    held_out, mean_min = near.where(scored), past.mean(past.wait_min)
    hours, people = past.start_min // 60 % 24, past.passengers * past.measured
    waited_min, people = (np.bincount(hours, people * each, 24) for each in (np.nan_to_num(past.wait_min), 1))
    by_hour_min = np.divide(waited_min, people, out=np.full(24, mean_min), where=people > 0)
    return {
        "start_min": held_out.start_min,
        "passengers": held_out.passengers,
        "measured_min": held_out.wait_min,
        **dict(zip(("wait_mean_min", "wait_mean_p10_min", "wait_mean_p90_min"), fitted, strict=True)),
        "before_min": assumed[0],
        "hour_mean_min": by_hour_min[held_out.start_min // 60 % 24],
        "overall_mean_min": np.full(len(held_out), mean_min),
    }


def _has_any(days: np.ndarray, first: int, end: int) -> bool:
    return bool(((days >= first) & (days < end)).any())

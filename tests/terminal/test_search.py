from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wayworks.terminal.planning import Allowance, Problem, fluid_losses, search

RATE = 60
MISS_CHANCES = np.clip((np.arange(181) - 20) / 100, 0, 1)


def waits_min(arrivals, lanes):
    """From cumulative curves, every six seconds: the people who come, and how long they wait."""
    ticks = 600 * len(lanes)
    coming = np.repeat(arrivals, ticks // arrivals.shape[1], axis=1) * arrivals.shape[1] / ticks
    arrived = np.pad(coming, ((0, 0), (0, 1800))).cumsum(axis=1)
    offered = np.repeat(np.array([*lanes, *[lanes[-1]] * 3]) * RATE / 600, 600).cumsum()
    served = offered + np.minimum(np.minimum.accumulate(arrived - offered, axis=1), 0)
    ends = [np.searchsorted(out, come[:ticks] - 1e-6) for out, come in zip(served, arrived, strict=True)]
    return coming / len(arrivals), np.clip((ends - np.arange(ticks)) / 10, 0, 180)


def stays_open(lanes, blocks):
    """Whether closing the lane that opened first always finds one that has been open for long enough."""
    opened_at = []
    for now, count in enumerate(lanes):
        opened_at += [now] * (count - len(opened_at))
        while len(opened_at) > count:
            if now - opened_at.pop(0) < blocks:
                return False
    return True


def problem_for(seed, hours, most, late_share=0.05, **rules):
    random = np.random.default_rng(seed)
    hourly = random.uniform(10, 150, hours) * random.lognormal(0, 0.25, (6, hours))
    return Problem(
        arrivals=np.repeat(hourly / 12, 12, axis=1),
        edges_min=60 * np.arange(hours + 1),
        fewest=np.zeros(hours, int),
        most=np.full(hours, most),
        service_min=60 / RATE,
        wait_min=10,
        miss_chances=MISS_CHANCES,
        allowance=Allowance(late_share * hourly.mean(axis=0), np.inf),
        **rules,
    )


def keeps_limits(problem, lanes, missed_allowed):
    late, missed = np.subtract(fluid_losses(problem, np.array(lanes)), fluid_losses(problem, problem.most))
    return (late <= problem.allowance.in_hour + 1e-6).all() and missed.sum() <= missed_allowed + 1e-6


@given(st.integers(0, 999), st.lists(st.integers(1, 4), min_size=4, max_size=4))
def test_the_fluid_queue_agrees_with_cumulative_curves(seed, lanes):
    problem = problem_for(seed, 4, 4)
    coming, waits = waits_min(problem.arrivals, lanes)
    for found, lost in zip(
        fluid_losses(problem, np.array(lanes)), (waits > 10, MISS_CHANCES[waits.astype(int)]), strict=True
    ):
        assert found == pytest.approx((coming * lost).sum(axis=0).reshape(4, -1).sum(axis=1), abs=2)


@given(st.integers(0, 999), st.sampled_from([0, 0.5]), st.sampled_from([0, 5, 90]), st.integers(1, 3))
def test_queues_keep_their_own_limits_and_the_one_that_they_share(seed, missed, opening_cost, least_open):
    rules = {"opening_cost_min": opening_cost, "least_open_min": 60 * least_open}
    problems = [problem_for(seed, 6, 3, 0.3, **rules), problem_for(seed + 1, 6, 9, 0.3, **rules)]
    plans = list(zip(problems, search(problems, missed), strict=True))
    assert all(keeps_limits(*each, missed) and stays_open(each[1], least_open) for each in plans)
    extra = sum(fluid_losses(*each).missed - fluid_losses(each[0], each[0].most).missed for each in plans)
    assert extra.sum() <= missed + 1e-5


@pytest.mark.parametrize(("opening_cost", "least_open"), [(0, 1), (5, 1), (90, 1), (5, 2)])
def test_on_small_cases_the_plan_is_within_one_opened_lane_of_the_best_of_all(opening_cost, least_open):
    def cost(lanes):
        return 60 * sum(lanes) + opening_cost * np.diff(lanes, prepend=0).clip(0).sum()

    gaps = []
    for seed in range(20):
        problem = problem_for(seed, 4, 5, opening_cost_min=opening_cost, least_open_min=60 * least_open)
        best = min(
            cost(lanes)
            for lanes in product(range(1, 6), repeat=4)
            if stays_open(lanes, least_open) and keeps_limits(problem, lanes, 0.1)
        )
        gaps.append(cost(search([problem], 0.1)[0]) - best)
    assert 0 <= min(gaps) <= max(gaps) <= 60 + opening_cost
    assert np.mean(gaps) <= (60 + opening_cost) / 5

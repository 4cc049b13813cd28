from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wayworks.terminal.planning import Problem, search
from wayworks.terminal.planning.fluid import make_inflow, serve_block

RATE = 60


def late_share(arrivals, lanes, wait_min=10):
    """From cumulative curves, every six seconds: late is whoever is not yet served when the limit passes."""
    ticks = 600 * len(lanes)
    coming = np.repeat(arrivals, ticks // arrivals.shape[1], axis=1) * arrivals.shape[1] / ticks
    arrived, offered = coming.cumsum(axis=1), np.repeat(np.array(lanes) * RATE / 600, 600).cumsum()
    served = offered + np.minimum(np.minimum.accumulate(arrived - offered, axis=1), 0)
    lag = 10 * wait_min
    return coming[:, :-lag][served[:, lag:] < arrived[:, :-lag] - 1e-6].sum() / coming[:, :-lag].sum()


def fluid_late_share(problem, lanes):
    queues, late = np.zeros((2, 1, problem.inflow.arriving.shape[1]), np.float32)
    for block, count in enumerate(lanes):
        serve_block(
            problem.inflow.during(24 * block, 24 * block + 24), np.float32([count * RATE / 24]), queues, late
        )
    return late.sum() / problem.inflow.due.sum()


def stays_open(lanes, blocks):
    """Whether closing the lane that opened first always finds one that has been open for long enough."""
    opened_at = []
    for now, count in enumerate(lanes):
        opened_at += [now] * (count - len(opened_at))
        while len(opened_at) > count:
            if now - opened_at.pop(0) < blocks:
                return False
    return True


def demand(seed, blocks, *, draws=6, scale=150):
    random = np.random.default_rng(seed)
    return (
        np.repeat(random.uniform(0, scale, blocks) * random.lognormal(0, 0.25, (draws, blocks)), 4, axis=1)
        / 4
    )


def problem_for(arrivals, most, **rules):
    blocks = arrivals.shape[1] // 4
    bounds = {"fewest": np.zeros(blocks, int), "most": np.full(blocks, most)}
    return Problem(inflow=make_inflow(arrivals, 15, 10, 0), per_lane_hour=RATE, **bounds, **rules)


@given(st.integers(0, 999), st.lists(st.integers(0, 4), min_size=4, max_size=4))
def test_the_fluid_queue_agrees_with_cumulative_curves(seed, lanes):
    arrivals = demand(seed, 4)
    assert fluid_late_share(problem_for(arrivals, 4), lanes) == pytest.approx(
        late_share(arrivals, lanes), abs=0.01
    )


@given(
    st.integers(0, 999), st.sampled_from([0.01, 0.05, 0.2]), st.sampled_from([0, 0.1, 1.5]), st.integers(1, 2)
)
def test_on_small_cases_the_plan_is_the_best_of_all(seed, allowed, opening_cost, least_open):
    problem = problem_for(demand(seed, 4), 4, opening_cost=opening_cost, least_open_blocks=least_open)
    costs = [
        sum(lanes) + opening_cost * np.diff(lanes, prepend=0).clip(0).sum()
        for lanes in product(range(5), repeat=4)
        if stays_open(lanes, least_open) and fluid_late_share(problem, lanes) <= allowed
    ]
    frontier = search(problem)
    best = frontier.cheapest(allowed)
    if costs:
        assert frontier.costs[best] == pytest.approx(min(costs))
    else:
        assert frontier.late_shares[best] == pytest.approx(fluid_late_share(problem, [4] * 4), abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_pruning_loses_nothing_where_every_plan_can_still_be_tried(seed, monkeypatch):
    problem = problem_for(demand(seed, 7, scale=300), 7, opening_cost=0.1)
    pruned = search(problem)
    monkeypatch.setitem(search.__globals__, "_MOST_PLANS", 10**7)
    exact = search(problem)
    for allowed in (0.02, 0.05, 0.1):
        assert pruned.costs[pruned.cheapest(allowed)] == pytest.approx(exact.costs[exact.cheapest(allowed)])

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.edge.cases import brute_force, random_slot, scipy_shares, times_and_energy
from wayworks.edge.model import LOCAL, outcome, path_gains, rank
from wayworks.edge.policies import RULES
from wayworks.edge.settings import Radio
from wayworks.edge.solver import (
    Timer,
    allocate,
    packing,
    proof,
    solve,
    solve_exhaustively,
    solve_greedily,
    stages,
)

KINDS = {
    "free": {},
    "deadlines": {"deadline": (1, 3.5)},
    "twins": {"twins": True},
    "twins with deadlines": {"twins": True, "deadline": (1, 3.5)},
    "caps": {"energy": (0.2, 1.5)},
    "both": {"deadline": (1, 3.5), "energy": (0.2, 1.5)},
    "priced": {"deadline": (1, 3.5), "priced": True},
    "far and dear": {"deadline": (1, 3.5), "far": True},
    "the paper's caps": {"energy": (1, 4), "total": True, "far": True},
}


def test_a_link_at_100_metres_is_as_worked_by_hand():
    signal_mhz = path_gains(np.zeros((1, 2)), np.array([[60.0, 80.0]])).item() * Radio().signal_mhz
    assert 10 * np.log10(signal_mhz * 1e6) == pytest.approx(25 - (126 - 35) + 160)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", KINDS)
def test_the_solver_equals_brute_force_with_scipys_shares(kind, seed):
    slot = random_slot(seed, 3 if kind == "both" else 4, 2, **KINDS[kind])
    found, best = solve(slot), brute_force(slot)
    assert found.optimal
    assert rank(slot, found.allocation) == pytest.approx(best, rel=1e-6)


@given(st.sampled_from(list(KINDS)), st.integers(0, 10**6), st.integers(1, 7), st.integers(1, 3))
def test_the_solver_equals_trying_everything_and_its_bounds_hold_with_no_time(kind, seed, devices, nodes):
    slot = random_slot(seed, min(devices, 5) if kind == "both" else devices, nodes, **KINDS[kind])
    best, hurried = rank(slot, solve_exhaustively(slot)), solve(slot, Timer.of(0))
    assert rank(slot, solve(slot).allocation) == pytest.approx(best, rel=1e-6)
    assert 0 < hurried.bound_s * len(slot.local_s) <= best[2] * (1 + 1e-7)
    assert hurried.least_late <= best[0]
    assert rank(slot, hurried.allocation) <= rank(slot, solve_greedily(slot))
    assert stages._bound_given_late(slot, best[0], best[2], Timer()) <= best[2] * (1 + 1e-7)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["free", "deadlines", "twins with deadlines"])
def test_the_plain_search_and_highs_agree_and_no_bound_passes_them(kind, seed, monkeypatch):
    slot = random_slot(seed, 24, 4, **KINDS[kind])
    best = rank(slot, solve(slot).allocation)
    monkeypatch.setattr(proof, "search", lambda packed, cost, _: packing.search(packed, cost, 0))
    assert rank(slot, solve(slot).allocation) == pytest.approx(best, rel=1e-6)
    monkeypatch.setattr(proof, "MOST_TASKS", 0)
    assert solve(slot).bound_s * 24 <= best[2] * (1 + 1e-7)


@pytest.mark.parametrize("seed", range(10))
def test_shares_match_scipy_with_and_without_binding_deadlines(seed):
    slot, node = random_slot(seed, 6, 1), np.zeros(6, int)
    free = outcome(slot, allocate(slot, node)).delay_s
    assert free.sum() == pytest.approx(scipy_shares(slot, range(6), 0, [False] * 6, [False] * 6), rel=1e-7)
    slot = replace(slot, deadline_s=free * [0.7, 0.85, 1.01, 9, 9, 9])
    bound = outcome(slot, allocate(slot, node))
    assert not bound.late.any()
    assert bound.delay_s.sum() == pytest.approx(
        scipy_shares(slot, range(6), 0, [True] * 6, [False] * 6), rel=1e-6
    )


@given(
    st.sampled_from(list(RULES)),
    st.sampled_from(list(KINDS)),
    st.integers(0, 10**6),
    st.floats(-3, 3),
    st.floats(-3, 3),
)
def test_no_policy_exceeds_a_capacity_at_any_scale_and_its_flags_are_true(policy, kind, seed, data, cpu):
    slot = random_slot(seed, 5 if policy == "exhaustive" else 12, 3, **KINDS[kind])
    slot = replace(slot, data_mbit=slot.data_mbit * 10**data, cpu_ghz=slot.cpu_ghz * [10**cpu, 1, 0])
    allocation = RULES[policy](slot)
    away, result = np.flatnonzero(allocation.node != LOCAL), outcome(slot, allocation)
    node, bandwidth, cpu = (each[away] for each in allocation)
    assert (np.bincount(node, bandwidth, 3) <= slot.bandwidth_mhz).all()
    assert (np.bincount(node, cpu, 3) <= slot.cpu_ghz).all()
    capped_j = result.total_energy_j if slot.powers.capped_server else result.energy_j
    delay_s, energy_j = times_and_energy(slot, away, node, bandwidth, cpu)
    assert (result.delay_s[away], capped_j[away]) == (pytest.approx(delay_s), pytest.approx(energy_j))
    assert np.array_equal(result.late[away], delay_s > slot.deadline_s[away])


def test_a_task_that_takes_exactly_its_deadline_is_on_time():
    slot = replace(
        random_slot(0, 1, 1),
        megacycles=np.array([2100.0]),
        local_ghz=np.array([0.7]),
        deadline_s=np.array([3.0]),
    )
    assert not outcome(slot, RULES["local"](slot)).late.any()


def test_a_hard_case_stops_when_its_time_is_up_and_says_that_it_is_unproven():
    slot = random_slot(0, 80, 10, twins=True, **KINDS["both"])
    found = solve(slot, Timer.of(0.05))
    assert (found.optimal, found.timed_out) == (False, True)
    assert rank(slot, found.allocation) < rank(slot, RULES["local"](slot))


def test_an_abandoned_solve_still_gives_a_decision_and_a_bound():
    slot, timer = random_slot(0, 80, 10, **KINDS["both"]), Timer()
    timer.abandoned.set()
    found = solve(slot, timer)
    assert 0 < found.bound_s < outcome(slot, found.allocation).delay_s.mean()


def test_identical_tasks_spread_over_all_of_many_identical_nodes():
    slot = replace(random_slot(3, 1, 1), local_ghz=np.array([0.2])).part(
        np.zeros(120, int), np.zeros(60, int)
    )
    assert np.bincount(solve(slot).allocation.node).tolist() == [2] * 60


def test_the_bound_is_tight_on_one_huge_node():
    slot = replace(random_slot(0, 1000, 1), bandwidth_mhz=np.array([1000.0]), cpu_ghz=np.array([1000.0]))
    found = solve(slot)
    assert outcome(slot, found.allocation).delay_s.mean() == pytest.approx(found.bound_s, rel=1e-3)

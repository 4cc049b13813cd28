"""The solver on three hours of one queue, against every roster that there is."""

from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from wayworks.terminal.planning import Allowance, Problem
from wayworks.terminal.planning.shifts.duties import Post, Workplace, new_duties
from wayworks.terminal.planning.shifts.needs import find_needs
from wayworks.terminal.planning.shifts.rostering import PlaceDay, Rostering
from wayworks.terminal.planning.shifts.solver import Solver
from wayworks.terminal.planning.staff import Staff

# By the half-hour: a two-hour shift with a break after 30 or 60 minutes, and an hour's shift, on the hour.
AT_WORK = np.array(
    [
        [1, 0, 1, 1, 0, 0],
        [1, 1, 0, 1, 0, 0],
        [0, 0, 1, 0, 1, 1],
        [0, 0, 1, 1, 0, 1],
        [1, 1, 0, 0, 0, 0],
        [0, 0, 1, 1, 0, 0],
        [0, 0, 0, 0, 1, 1],
    ]
)
ROSTERS = np.array([*product(range(6), repeat=len(AT_WORK))], np.int8)
LONG, SHORT = ROSTERS[:, :4].sum(axis=1), ROSTERS[:, 4:].sum(axis=1)
PRESENT = ROSTERS @ AT_WORK


def solve(people, per_server, short_cost, most_share, most_staff):
    shifts = [
        {"name": "long", "hours": 2, "break_min": 30, "break_after_h": [0.5, 1]},
        {"name": "short", "hours": 1, "cost": short_cost, "most_share": most_share},
    ]
    staff = Staff.of({"shifts": shifts, "starts_every_min": 60, "most_staff": most_staff})
    minutes = np.arange(1440)
    post = Post(staff_per_server=per_server, pool=None, may_work=minutes < 180)
    workplace = Workplace(
        staff=staff, posts=[post], midnights=np.array([0, 180]), weekdays=0 * minutes, clock_min=minutes
    )
    problem = Problem(
        arrivals=np.repeat(people, 6)[None] / 6,
        edges_min=30 * np.arange(7),
        fewest=np.zeros(6, int),
        most=np.full(6, 9),
        service_min=1,
        wait_min=15,
        miss_chances=np.zeros(181),
        allowance=Allowance(np.zeros(3), np.inf),
    )
    needs = find_needs(problem, np.ones(6, bool), 1, np.zeros(6, int))
    rostering = Rostering(
        workplace=workplace,
        place_days=[PlaceDay(0, 0, problem, np.zeros(6, bool))],
        duties=new_duties(workplace),
        group_sizes=np.zeros(0, int),
    )
    solution = Solver(rostering, [needs]).solve([needs], gap=0.02)
    return needs, rostering.chosen(solution.worked), solution


def keeps_up(servers, people, needs):
    """[roster]: whether its queue is never above the limit, by Lindley's recursion."""
    queue, holds = 0, (servers >= needs.fewest).all(axis=1)
    for period, coming in enumerate(people):
        queue = np.maximum(queue + coming - 30 * servers[:, period], 0)
        holds &= queue <= needs.limit[period] + 1e-9
    return holds


@settings(max_examples=40)
@given(
    st.lists(st.integers(0, 55), min_size=6, max_size=6),
    st.sampled_from([1, 1.5, 2]),
    st.sampled_from([0.7, 1, 1.6]),
    st.sampled_from([0, 0.3, 1]),
    st.sampled_from([5, 8, 12]),
)
def test_the_optimum_equals_brute_force(people, per_server, short_cost, most_share, most_staff):
    needs, duties, solution = solve(people, per_server, short_cost, most_share, most_staff)
    allowed = (most_share * (SHORT + 2 * LONG) + 1e-9 >= SHORT) & (most_staff >= LONG + SHORT)
    enough = keeps_up((PRESENT[allowed] // per_server).astype(int), people, needs)
    assert duties["staff"].sum() <= most_staff
    if enough.any():
        assert (
            abs(duties["cost"] @ duties["staff"] - (2 * LONG + short_cost * SHORT)[allowed][enough].min())
            < 1e-6
        )
        assert keeps_up(solution.servers[0][None], people, needs).all()
        assert solution.bound > solution.objective - 1e-3
    else:
        assert needs.lacking(solution.servers[0]).any()


def test_the_queue_absorbs_a_peak_that_a_cover_would_staff():
    _, duties, solution = solve([30, 40, 20, 30, 30, 30], 1, 1, 1, 99)
    assert solution.servers[0].tolist() == [1] * 6
    assert duties["cost"] @ duties["staff"] == 3


def test_too_few_staff_go_where_they_save_most_waiting():
    needs, duties, solution = solve([0, 0, 55, 55, 0, 0], 1, 1, 1, 1)
    assert (duties["start"].tolist(), duties["end"].tolist()) == ([60], [180])
    assert solution.binding == ("most_staff",)
    assert needs.lacking(solution.servers[0])[2:4].all()

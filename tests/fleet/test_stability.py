import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag

from benchmarks.fleet.scenarios import REFERENCE, on_graphs, varied
from wayworks import InputError, fleet
from wayworks.fleet import stability
from wayworks.fleet.control import controller_for
from wayworks.fleet.model import Mission


def radius(loops, transitions):
    """Of the second moments' own recursion.

    The loop is stable in mean square if and only if it is under 1.
    """
    operator = np.kron(transitions.T, np.eye(loops[0].size)) @ block_diag(
        *(np.kron(each, each) for each in loops)
    )
    return np.abs(np.linalg.eigvals(operator)).max()


@given(st.integers(0, 10**6), st.integers(1, 5), st.integers(1, 3))
def test_the_certificate_agrees_with_the_eigenvalues_of_the_whole_fleet(seed, followers, modes):
    rng = np.random.default_rng(seed)
    gains, transitions = rng.normal(1, 1.5, (modes, 1, 2)), rng.dirichlet(np.ones(modes), modes)
    scenario = on_graphs(followers, random_trees=modes, transitions=transitions.tolist()).changed(
        "controller", name="gains", gains=gains.tolist()
    )
    mission = Mission.of(scenario.changed("vehicle", sine=0), seed=seed)
    a, b = mission.dynamics.stepped
    loops = [
        np.kron(np.eye(followers), a) - np.kron(each, b @ gain)
        for each, gain in zip(mission.links.laplacians(), gains, strict=True)
    ]
    exact = radius(loops, transitions)
    found = stability.certify_loop(mission, controller_for(mission), most_states=100)
    assert found.finding == ("stable" if exact < 1 else "unstable") or abs(exact - 1) < 1e-4
    assert found.finding != "stable" or 0 < 0.01 * found.decay_per_s <= 1 - exact + 1e-4


@pytest.mark.parametrize("directly", [0, 2000])
@pytest.mark.parametrize("target", [0.5, 0.99, 1.0, 1.001, 3])
def test_by_iteration_or_directly_it_never_passes_an_unstable_loop(directly, target, monkeypatch):
    monkeypatch.setattr(stability, "_SOLVED_DIRECTLY", directly)
    monkeypatch.setattr(stability, "_MOST_ROUNDS", 3000)
    rng = np.random.default_rng(1)
    loops, transitions = rng.normal(size=(2, 3, 3)), rng.dirichlet([1, 1], 2)
    loops *= (target / radius(loops, transitions)) ** 0.5
    assert (stability.certify_modes(loops, transitions).finding == "stable") == (target < 1)


def test_two_stable_modes_can_be_unstable_together():
    loops = np.array([[[0, 2], [0, 0.5]], [[0.5, 0], [2, 0]]])
    assert stability.certify_modes(loops, np.array([[0.1, 0.9], [0.9, 0.1]])).finding == "unstable"


def test_the_proof_says_just_what_it_covers():
    linear = REFERENCE.changed("vehicle", input_bound=None).changed("controller", name="gains")
    late = linear.changed("links", loss=0.1, delay_s=0.02)
    for scenario, expected in (
        (linear, ("stable", False, [])),
        (linear.changed("vehicle", input_bound=1), ("stable", False, ["saturation"])),
        (late, ("stable", False, ["delayed, lost or sparse messages"])),
        (late.changed("controller", name="lqr"), ("stable", True, [])),
        (linear.changed("controller", name="event"), (None, False, [])),
    ):
        summary = fleet.simulate(scenario, runs=2).summary
        assert (summary["linear_loop"], summary["proof_covers_links"], summary["proof_omits"]) == expected


@pytest.mark.parametrize(("lag_s", "finding"), [(0.4, "stable"), (0.6, "unstable")])
def test_the_proof_knows_the_lag_as_routh_does(lag_s, finding):
    """τs³ + s² + 2s + 4 is stable for τ under 0.5. The flight itself never leaves its place."""
    scenario = lone({"dimensions": 1, "lag_s": lag_s}, controller={"name": "gains", "gains": [4, 2]})
    summary = fleet.simulate(scenario).summary
    assert (summary["linear_loop"], summary["certified"]) == (finding, finding == "stable")


def test_a_tree_of_a_thousand_is_proven_follower_by_follower():
    scenario = varied(on_graphs(1000, random_trees=1), duration_s=0.1).changed("vehicle", input_bound=None)
    summary = fleet.certify(scenario.changed("controller", relay=False), runs=1).summary
    assert (summary["linear_loop"], summary["proof_covers_links"]) == ("stable", True)


def test_the_sine_is_linearised_where_the_formation_is():
    scenario = {"vehicle": {"a": [[0]], "b": [[1]], "sine": -5}, "links": {"graphs": [[[0, 1]]]}}
    found = [
        fleet.certify(scenario | {"leader": {"position": at}}, margins=False).summary["linear_loop"]
        for at in (0, np.pi)
    ]
    assert found == ["stable", "unstable"]


def lone(vehicle, **more):
    return {"vehicle": vehicle, "followers": {"count": 1}, "links": {"random_trees": 1}, "runs": 1} | more


@pytest.mark.parametrize("a", [[[0, 1], [0, -500]], [[0, 1], [-900, -3]]])
def test_a_step_too_long_for_the_vehicle_is_refused_with_one_that_will_do(a):
    vehicle = {"a": a, "b": [[0], [100]]}
    with pytest.raises(InputError, match="cannot follow") as refusal:
        fleet.certify(lone(vehicle))
    step_s = float(re.search(r"step_s to ([\d.]+)", str(refusal.value))[1])
    assert fleet.certify(lone(vehicle, step_s=step_s, duration_s=1)).summary["certified"]


def test_a_gain_that_is_stable_only_in_euler_steps_is_not_certified():
    """Held for 0.1 s, u = -150x - 21v has the pole -1.23. Euler puts both poles at a radius of 0.63."""
    controller = {"name": "gains", "gains": [150, 21]}
    summary = fleet.certify(lone({"dimensions": 1}, step_s=0.1, controller=controller)).summary
    held = np.array([[1, 0.1], [0, 1]]) - np.outer([0.005, 0.1], [150, 21])
    assert np.abs(np.linalg.eigvals(held)).max() > 1
    assert (summary["linear_loop"], summary["certified"]) == ("unstable", False)


@pytest.mark.parametrize(("axes", "short"), [(1, [1, 2]), (1, [[1, 2]]), (2, [[1, 0, 2, 0], [0, 1, 0, 2]])])
def test_one_gain_needs_no_list_around_it(axes, short):
    scenario = lone({"dimensions": axes}, controller={"name": "gains", "gains": short})
    found = controller_for(Mission.of(fleet.Scenario.of(scenario))).gains
    assert found.tolist() == [np.kron([1, 2], np.eye(axes)).tolist()]

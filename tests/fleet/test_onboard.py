"""The step that runs on a vehicle, and the separation filter in it."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.spatial.distance import pdist

from benchmarks.fleet.scenarios import DRONES, figure_eight, swap, varied
from wayworks import InputError, fleet
from wayworks.fleet.control import relay_policy
from wayworks.fleet.learning import network_command
from wayworks.fleet.model import Mission

CLEAN = varied(DRONES, duration_s=3, runs=1, links=DRONES.links.model_dump() | {"loss": 0})


@pytest.fixture(scope="module")
def trained():
    return fleet.train(CLEAN, rounds=15)


def test_pilots_from_a_file_fly_exactly_as_the_simulator_does(trained, tmp_path, show):
    policy = fleet.Policy.load(trained.save(tmp_path / "out") / "policy.safetensors")
    mission = Mission.of(CLEAN)
    flown = fleet.simulate(CLEAN, controller=policy)
    log = flown.states.to_numpy().reshape(-1, 9, 12)
    pilots = [policy.pilot(each) for each in range(1, 9)]
    sent = []
    assert flown.summary["filtered_steps"] > 100
    for now, rows in enumerate(log[:150]):
        states, graph = rows[:, 3:9], mission.links.graphs[int(rows[0, 1]) - 1]
        sent.append(
            [
                policy.leader_message(*mission.leader[now]),
                *(pilot.message(own) for pilot, own in zip(pilots, states[1:], strict=True)),
            ]
        )
        for agent, pilot in enumerate(pilots, 1):
            heard = [
                sent[now - 2][int(source)] for source, target, _ in graph if target == agent and now >= 2
            ]
            command = pilot.step(states[agent], heard, nearby=np.delete(states, agent, axis=0))
            assert command == pytest.approx(rows[agent, 9:], abs=1e-9)
    show(trained)


def test_the_compiled_network_is_the_trained_one(trained):
    law, errors = trained.policy.law[0], np.random.default_rng(0).normal(size=(20, 6)) / 10
    high = np.array([0, 0, 9, 0, 0, 0])  # above the floor
    gain = law["gain"][1, :3, :6]
    weights = {
        "inner": law["inner"][..., :6],
        "outer": law["outer"][:, :3],
        "guess": law["gain"][0, :3, :6] - gain,
    }
    assert np.abs(weights["outer"]).max() > 0
    for informed in (True, False):
        message = np.concatenate([high, high, np.zeros(7), [0 if informed else np.inf]])
        compiled = np.array(
            [trained.policy.pilot(offset=[0, 0, 0]).step(high + each, [message]) for each in errors]
        )
        assert compiled == pytest.approx(
            np.clip(network_command(weights, gain, errors, np.full(20, informed)), -4, 4), abs=1e-4
        )


def test_the_step_runs_without_jax(trained, tmp_path):
    trained.policy.save(tmp_path / "policy")
    program = (
        "import sys; from wayworks import fleet; print(fleet.Policy.load(sys.argv[1]).pilot(1).step([0] * 6, "
        "[]), 'jax' in sys.modules)"
    )
    assert (
        subprocess.run(
            [sys.executable, "-c", program, tmp_path / "policy"], capture_output=True, text=True, check=True
        ).stdout
        == "[0. 0. 0.] False\n"
    )


def test_a_garbled_message_is_ignored_and_a_bad_state_is_refused(trained):
    good, state = trained.policy.leader_message(np.ones(6)), np.zeros(6)
    pilot = trained.policy.pilot(1)
    assert (
        pilot.step(state, [np.append(np.full(19, np.nan), 0), good]).tolist()
        == trained.policy.pilot(1).step(state, [good]).tolist()
    )
    for own, messages in ((np.full(6, np.nan), []), (state[:5], []), (state, [good[:-1]]), (state, good)):
        with pytest.raises(InputError, match="A state is 6 finite numbers"):
            pilot.step(own, messages)


def test_a_policy_for_another_vehicle_is_refused(trained):
    with pytest.raises(InputError, match="another vehicle"):
        fleet.demo(controller=trained)


@given(st.integers(0, 10**6))
def test_in_one_dimension_the_filter_makes_the_least_change_as_scipy_does(seed):
    rng = np.random.default_rng(seed)
    scenario = {
        "vehicle": {"dimensions": 1, "order": 1},
        "followers": {"offsets": [[1]]},
        "links": {"random_trees": 1},
        "separation": {"distance_m": 0.5, "margin_m": 0},
    }
    policy = relay_policy(Mission.of(fleet.Scenario.of(scenario)))
    own = rng.uniform(-0.2, 0.2, 1)
    others = rng.uniform(0.7, 2, (2, 1)) * [[1], [-1]]
    heard = [policy.leader_message(rng.normal(size=1))]
    wish = policy.pilot(1).step(own, heard)
    rules = {
        "type": "ineq",
        "fun": lambda u: np.sign(own - others[:, 0]) * u + 2 * (np.abs(own - others[:, 0]) - 0.5),
    }
    assert policy.pilot(1).step(own, heard, others) == pytest.approx(
        minimize(lambda u: np.sum((u - wish) ** 2), [0], constraints=rules).x, abs=1e-3
    )


@pytest.mark.parametrize("spread_m", [0, 0.2])
def test_drones_swap_places_and_keep_apart_only_with_the_filter(spread_m):
    kept, free = (
        fleet.simulate(each, runs=20) for each in (swap(spread_m), varied(swap(spread_m), separation=None))
    )
    assert (
        kept.summary["settled"],
        kept.summary["least_separation"] > 0.3 > free.summary["least_separation"],
    ) == (20, True)
    places = free.states.select("x0", "x1", "x2").to_numpy().reshape(-1, 9, 3)[:, 1:]
    at_steps = min(pdist(each).min() for each in places)
    assert at_steps - 0.03 < free.runs["least_separation"][0] <= at_steps + 1e-9


def test_a_step_that_cannot_be_made_safe_is_reported():
    followers = {"offsets": [[3], [-3]], "start": [[-0.5, 9], [0.5, -9]]}
    scenario = {
        "vehicle": {"dimensions": 1, "input_bound": 1},
        "followers": followers,
        "leader": {"virtual": True},
        "links": {"random_trees": 1},
        "separation": {"distance_m": 0.3},
    }
    assert "could not obey all its rules" in str(fleet.simulate(scenario, runs=1))


@pytest.mark.slow
def test_crazyflies_fly_the_figure_of_eight(real_data):
    assert fleet.simulate(figure_eight(), plant="quadrotor", runs=1).summary["rms_error"] < 0.15


def test_crazyflies_swap_places():
    result = fleet.simulate(varied(swap(), duration_s=7), plant="quadrotor", runs=1)
    assert (result.summary["settled"], result.summary["least_separation"] > 0.3) == (1, True)
    assert result.states["x2"].is_between(0.5, 1.5).all()  # they may pass over and under one another
    assert result.states["x2"][-9:].to_list() == pytest.approx([1] * 9, abs=0.01)


def ring(count, radius_m):
    return radius_m * np.column_stack(
        [np.cos(angles := np.arange(count) * 2 * np.pi / count), np.sin(angles)]
    )


GRID = 0.6 * (np.argwhere(np.ones((4, 4))) - 1.5)


@pytest.mark.parametrize(
    ("places", "vehicle", "separation"),
    [
        (ring(8, 10), {"input_bound": 4}, {}),
        (ring(2, 20), {"input_bound": 2}, {"sensing_m": 3}),
        (ring(8, 10), {}, {}),
        (ring(4, 2), {"input_bound": 4}, {}),
        (ring(20, 3), {"input_bound": 4}, {}),
        (ring(12, 1.5), {"input_bound": 4}, {}),
        (ring(8, 3), {"order": 1, "input_bound": 2}, {}),
        (GRID, {"input_bound": 4}, {}),
        (GRID, {}, {}),
        (np.array([[0, 0, -0.5], [0, 0, 0.5]]), {"input_bound": 4}, {}),
    ],
    ids=range(10),
)
def test_fast_crowded_and_vertical_swaps_all_arrive_and_keep_apart(places, vehicle, separation):
    scenario = {
        "duration_s": 60,
        "vehicle": {"dimensions": places.shape[1]} | vehicle,
        "followers": {
            "offsets": places.tolist(),
            "start": (-places).tolist(),
            "start_spread": 0.02 * (len(places) > 2),
        },
        "leader": {"virtual": True},
        "links": {"random_trees": 2},
        "separation": {"distance_m": 0.3} | separation,
    }
    summary = fleet.simulate(scenario, runs=3).summary
    assert (summary["settled"], summary["least_separation"] >= 0.3) == (3, True), (
        summary["consensus_s"],
        summary["least_separation"],
    )

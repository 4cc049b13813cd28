"""The controllers against the paper's table, theory, Monte Carlo and OSQP."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.optimize import approx_fprime

from benchmarks.fleet.central_mpc import fly_centrally
from benchmarks.fleet.scenarios import DRONES, REFERENCE, on_graphs, star, varied
from wayworks import InputError, fleet
from wayworks.fleet.control import controller_for
from wayworks.fleet.control.gradient import GradientTuner
from wayworks.fleet.control.networks import NEURONS, SHAPES, Network
from wayworks.fleet.control.prediction import Prediction
from wayworks.fleet.flight import fly
from wayworks.fleet.model import Mission

LAPLACIANS = [
    [[1, 0, 0, 0], [-1, 1, 0, 0], [0, -1, 1, 0], [-1, 0, 0, 1]],
    [[1, -1, 0, 0], [0, 1, 0, 0], [-1, 0, 1, 0], [0, 0, -1, 1]],
]
GAO = [0.3395, 0.0781, 0.0588, 0.0194, 0.0824, 0.1029, 0.4142, 0.1823]
LAGGING = {
    "duration_s": 8,
    "runs": 5,
    "vehicle": {"dimensions": 1, "lag_s": 0.3},
    "followers": {"count": 4, "start_spread": 1},
    "links": {"random_trees": 2},
    "cost": {"input": 0.01},
}
UNBOUNDED = REFERENCE.changed("vehicle", input_bound=None).changed("controller", name="gains")


def test_gaos_column_of_table_3_lies_within_40_link_sequences():
    mission = Mission.of(UNBOUNDED)
    flights = [fly(mission, controller_for(mission), 0, number) for number in range(40)]
    cells = np.array([each.mse[1].ravel() for each in flights])
    assert ((cells.min(axis=0) <= GAO) & (cells.max(axis=0) >= GAO)).all()
    assert all(6.1 < each.figures["consensus_s"] < 6.7 for each in flights)


def test_a_run_follows_the_papers_equations_step_by_step():
    states = fleet.simulate(UNBOUNDED, runs=1).states.filter(pl.col("agent") > 0)
    x, gains = np.array([[3.0, -1], [1, -1], [1, -3], [3, -3]]), [[0.8955, 1.719], [1.7479, 3.2955]]
    logged = states.select("x0", "x1", "u0").to_numpy().reshape(-1, 4, 3)
    for now, mode in enumerate(states["mode"][::4] - 1):
        u = -np.kron(LAPLACIANS[mode], gains[mode]) @ x.ravel()
        assert np.abs(logged[now] - np.column_stack([x, u])).max() < 1e-9
        x += 0.01 * (
            x @ [[0, 0], [1, -0.5]]
            + np.outer(u, [0.8, 1.2])
            + 0.01 * np.sin(x)
            + 0.02 * np.array([np.sin(now / 100), np.cos(now / 100)])
        )


def test_the_graphs_switch_by_the_given_chances():
    modes = (
        fleet.simulate(varied(UNBOUNDED, duration_s=600), runs=1).states.filter(agent=0)["mode"].to_numpy()
    )
    assert [np.mean(modes[1:][modes[:-1] == mode] != mode) for mode in (1, 2)] == pytest.approx(
        [0.05, 0.02], rel=0.1
    )


def test_the_exact_expected_cost_matches_monte_carlo():
    rng, mission, gain = np.random.default_rng(0), Mission.of(REFERENCE), np.array([2.0, 1.0])
    laplacians = np.array(LAPLACIANS, float)
    x, mode, cost = np.tile(mission.start[1:], (20_000, 1, 1)), np.zeros(20_000, int), 0
    for _ in range(100):
        pull = laplacians[mode] @ x
        cost += (x * pull).sum(axis=(1, 2))
        x = x + 0.01 * (x @ [[0, 0], [1, -0.5]] - (pull @ gain)[..., None] * [0.8, 1.2])
        mode = np.where(rng.random(len(mode)) < np.array([0.05, 0.02])[mode], 1 - mode, mode)
    errors = mission.start[1:].ravel()
    exact = errors @ Prediction.of(mission, laplacian_cost=True).to_go(gain)[0][0] @ errors
    assert exact == pytest.approx(cost.mean(), abs=4 * cost.std() / 20_000**0.5)


def test_the_costs_gradient_matches_finite_differences():
    prediction = Prediction.of(Mission.of(REFERENCE), laplacian_cost=False)
    errors = np.arange(8.0) - 3
    gain = np.array([2.0, 1.0])
    slope = prediction.slope(gain, prediction.to_go(gain)[1], np.outer(errors, errors), 1)
    assert slope == pytest.approx(
        approx_fprime(gain, lambda each: errors @ prediction.to_go(each)[0][1] @ errors, 1e-6), rel=1e-4
    )


def test_from_no_gain_mpc_finds_lqr_when_every_follower_hears_the_leader():
    mission = Mission.of(on_graphs(3, graphs=[[[0, 1], [0, 2], [0, 3]]]))
    (a, b), p = mission.dynamics.stepped, np.eye(2)
    for _ in range(5000):
        lqr = b.T @ p @ a / (0.1 + b.T @ p @ b)
        p = np.eye(2) + a.T @ p @ (a - b @ lqr)
    tuner = GradientTuner(Prediction.of(mission, laplacian_cost=False), np.zeros((1, 2)))
    for _ in range(20):
        tuner.tune(mission.start[1:].ravel(), 0)
    assert tuner.gain == pytest.approx(lqr, rel=0.01)


@pytest.mark.parametrize("name", SHAPES)
def test_each_network_has_the_right_jacobian_and_fits_a_bowl(name):
    rng = np.random.default_rng(0)
    network = Network(SHAPES[name], 2, rng)
    inputs = rng.uniform(-1, 1, (30, 2))
    context = rng.random((1, NEURONS)).repeat(30, axis=0)
    numeric = approx_fprime(
        network.weights, lambda weights: network._forward(weights, inputs, context)[0], 1e-7
    )
    assert network.jacobian(inputs, context)[1] == pytest.approx(numeric, abs=1e-5)
    network.fit(inputs, context, bowl := np.square(inputs).mean(axis=1), rounds=150)
    assert network.outputs(inputs, context)[0] == pytest.approx(bowl, abs=0.03)


@pytest.mark.parametrize("network", SHAPES)
def test_each_network_reaches_consensus_on_every_seed(network):
    assert fleet.demo(controller="nn-mpc", network=network, runs=5).summary["settled"] == 5


def test_mpc_brings_positions_together_within_a_second():
    summary = fleet.demo(runs=9).summary
    assert (summary["consensus_s"] <= 1, summary["peak_input"]) == (True, 5)


@pytest.mark.parametrize("controller", ["mpc", "nn-mpc"])
@pytest.mark.parametrize("scenario", [star(8), on_graphs(32, random_trees=1)], ids=["star", "tree"])
def test_both_tuners_settle_on_other_graphs(controller, scenario):
    assert (
        fleet.simulate(varied(scenario, duration_s=8), controller=controller, runs=1).summary["settled"] == 1
    )


def test_the_papers_cost_is_refused_where_it_would_reward_divergence():
    with pytest.raises(InputError, match="not positive definite"):
        fleet.simulate(star(8).changed("controller", name="nn-mpc", laplacian_cost=True))


@pytest.mark.parametrize("controller", ["lqr", "mpc", "nn-mpc", "event"])
def test_every_controller_follows_a_moving_leader_within_its_bound(controller):
    scenario = varied(
        DRONES,
        followers={"count": 8, "ring_m": 1.5},
        separation=None,
        links=DRONES.links.model_dump() | {"delay_s": 0, "loss": 0},
    )
    summary = fleet.simulate(
        varied(scenario, duration_s=8).changed("vehicle", input_bound=[2, 1, 3]),
        controller=controller,
        runs=1,
    )
    assert (np.abs(summary.states.select("u0", "u1", "u2").to_numpy()) <= [2, 1, 3]).all()
    assert summary.summary["rms_error"] < 0.15


def test_events_save_most_messages_and_with_no_threshold_are_the_plain_gains():
    plain, event = (fleet.demo(controller=name, runs=3).summary for name in ("gains", "event"))
    assert event["messages_saved"] > 0.8
    assert event["consensus_s"] == pytest.approx(plain["consensus_s"], abs=0.2)
    eager = varied(REFERENCE, tolerance=1e-12).changed("controller", name="event", event_threshold=0)
    assert fleet.simulate(eager, runs=3).summary["cost"] == pytest.approx(plain["cost"])


def test_news_of_the_leader_takes_a_step_and_the_delay_for_each_link_and_losses_are_as_given():
    mission = Mission.of(on_graphs(3, graphs=[[[0, 1], [1, 2], [2, 3]]], delay_s=0.05))
    ages = fly(mission, controller_for(mission), 0, 0, logged=11).log[:, 1:, -1]
    assert np.isfinite(ages).argmax(axis=0).tolist() == [5, 11, 17]
    lossy = replace(mission, links=replace(mission.links, loss=0.2))
    ages = fly(lossy, controller_for(lossy), 0, 0, logged=11).log[20:, 1, -1]
    assert np.mean(ages > 0.055) == pytest.approx(0.2, abs=0.03)


@pytest.mark.slow
def test_a_policy_costs_within_a_percent_of_centralised_mpc_on_unseen_graphs_and_starts():
    cases = {seed: varied(on_graphs(4, seed, random_trees=2), duration_s=4, runs=5) for seed in range(6)}
    trained = fleet.train(cases.pop(0), rounds=100)
    ours = sum(
        fleet.simulate(each, controller=trained, seed=seed).summary["cost"] for seed, each in cases.items()
    )
    assert ours == pytest.approx(sum(fly_centrally(Mission.of(each))[0] for each in cases.values()), rel=0.01)


def test_training_learns_the_lag_that_lqr_does_not_know_of():
    assert fleet.train(LAGGING, rounds=40).summary["cost_over_lqr"] < -0.03


@pytest.mark.parametrize(
    ("vehicle", "followers"),
    [
        ({"dimensions": 1}, 200),
        ({"a": [[0, 1], [0, -0.5]], "b": [0.8, 1.2]}, 2),
        ({"a": [[0, 1, 0], [0, 0, 1], [0, 0, -2]], "b": [0, 0, 2], "positions": [0]}, 2),
        ({"a": [[-1, 2], [0, -1]], "b": [0, 1]}, 2),
    ],
    ids=["long chain", "the paper's", "lagging", "leaking"],
)
def test_any_vehicle_that_can_keeps_up_with_a_cruising_leader(vehicle, followers):
    leader = {"points": [[second, 5 * second] for second in range(60)]}
    links = {"graphs": [[[each, each + 1] for each in range(followers)]]}
    scenario = {
        "duration_s": 40,
        "vehicle": vehicle,
        "leader": leader,
        "links": links,
        "followers": {"offsets": [[-3]] * followers},
    }
    assert fleet.simulate(scenario, runs=1).summary["settled"] == 1

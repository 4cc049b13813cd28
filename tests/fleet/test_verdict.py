"""The verdict, its confidence and margins, and the links that it is judged under."""

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks.fleet.scenarios import figure_eight, varied
from benchmarks.fleet.verdict import delay_margins, known_reliability
from wayworks import fleet
from wayworks.fleet.control import controller_for
from wayworks.fleet.flight import fly
from wayworks.fleet.model import Mission
from wayworks.fleet.verdict import judge

CROSSING = {
    "vehicle": {"dimensions": 2},
    "followers": {"offsets": [[1, 1], [-1, 1]], "start": [[-1, 1], [1, 1]]},
    "links": {"graphs": [[[0, 1], [1, 2]]]},
}
LONE = {"vehicle": {"dimensions": 1}, "followers": {"count": 1}, "links": {"random_trees": 1}}


def test_a_collision_fails_though_the_loop_is_stable_and_no_separation_was_asked_for():
    result = fleet.certify(CROSSING)
    assert (result.summary["verdict"], result.summary["linear_loop"]) == ("fails", "stable")
    assert "That is a collision" in str(result)


def test_a_collision_between_two_steps_is_found():
    followers = CROSSING["followers"] | {"start": [[-0.4, 1, 80, 0], [0.4, 1, -80, 0]]}
    summary = fleet.simulate(CROSSING | {"followers": followers, "duration_s": 0.05}).summary
    assert summary["least_separation"] == pytest.approx(0, abs=1e-6)


def test_a_quadrotor_that_runs_away_fails():
    scenario = {
        "duration_s": 4,
        "vehicle": {"dimensions": 3, "plant": "quadrotor"},
        "followers": {"offsets": [[1, 0, 0]], "start": [[1.5, 0, 1]]},
        "leader": {"position": [0, 0, 1]},
        "links": {"graphs": [[[0, 1]]]},
        "cost": {"input": 0.00001},
    }
    summary = fleet.certify(scenario).summary
    assert (summary["verdict"], "peak_error" in summary["faults"]) == ("fails", True)


def test_a_formation_that_only_comes_together_at_the_end_fails(real_data):
    links = {"random_trees": 2, "delay_s": 0.1, "loss": 0.2}
    scenario = varied(figure_eight(), followers={"count": 10, "ring_m": 1.5}, links=links, cost={})
    result = fleet.simulate(scenario.changed("controller", horizon=10), controller="mpc", runs=1)
    assert (result.summary["verdict"], result.summary["in_formation"] < 0.2) == ("fails", True)
    assert "The formation is not held" in str(result)
    assert "agree" not in str(result)
    late = fleet.simulate(LONE | {"duration_s": 4, "followers": {"start": [[3]]}}).summary
    assert (late["settled"], late["verdict"]) == (1, "fails")


def test_a_flight_with_delay_loss_noise_and_saturation_passes_once_there_are_enough_runs():
    scenario = {
        "runs": 20,
        "duration_s": 12,
        "vehicle": {"dimensions": 1, "input_bound": 2, "sensor_noise": 0.01},
        "followers": {"start": [[2]]},
        "links": {"random_trees": 1, "delay_s": 0.1, "loss": 0.2, "burst_s": 0.1, "rate_hz": 20},
    }
    assert "Undecided: 20 of 20 runs" in str(fleet.simulate(scenario))
    summary = fleet.certify(scenario).summary
    assert (summary["verdict"], summary["runs"], summary["saturated_steps"] > 0) == ("passes", 59, True)
    assert summary["reliability"] == pytest.approx([0.05 ** (1 / 59), 1])
    loss = summary["margins"]["loss"]
    verdicts = [
        fleet.simulate(scenario | {"links": scenario["links"] | {"loss": each}}, runs=59).summary["verdict"]
        for each in (loss, loss + 0.04)
    ]
    assert verdicts[0] == "passes" != verdicts[1]


@pytest.mark.parametrize("runs", [1, 20, 59, 93, 300])
def test_at_any_true_reliability_the_verdict_is_wrong_at_most_one_time_in_twenty(runs):
    """The chance is summed exactly, over every count of good runs."""
    mission = known_reliability(0.9)
    flown = [fly(mission, controller_for(mission), 0, number).figures for number in range(40)]
    bad, good = (extreme(flown, key=lambda each: each["peak_error"]) for extreme in (max, min))
    said = np.array([judge(mission, [good] * met + [bad] * (runs - met)).outcome for met in range(runs + 1)])
    for share in (0.8, 0.94, 0.9499, 0.9501, 0.96, 0.99):
        wrong = said == ("passes" if share < 0.95 else "fails")
        assert binom.pmf(np.arange(runs + 1), runs, share) @ wrong <= 0.05
    assert (said[0], said[-1]) == ("fails", "passes" if runs >= 59 else "undecided")


def test_runs_fail_as_often_as_the_known_case_says():
    met = fleet.simulate(known_reliability(0.8).scenario, runs=1000).summary["met"]
    assert met == pytest.approx(800, abs=40)


def test_the_delay_margin_of_a_linear_loop_is_the_analytic_one():
    found, exact = delay_margins(10, 1, 1)
    assert found == pytest.approx(exact, rel=0.05)


def heard(**links):
    """Whether a message arrived, at each step."""
    scenario = LONE | {"duration_s": 1000, "links": {"random_trees": 1, "timeout_s": 100} | links}
    mission = Mission.of(fleet.Scenario.of(scenario))
    return fly(mission, controller_for(mission), 0, 0, logged=11).log[:, 1, -2] == 0


def test_outages_have_the_given_share_and_length_and_messages_the_given_rate():
    arrived = heard(loss=0.3, burst_s=0.2)
    outages = np.count_nonzero(arrived[:-1] & ~arrived[1:])
    assert (1 - arrived.mean(), 0.01 * (~arrived).sum() / outages) == pytest.approx((0.3, 0.2), rel=0.1)
    assert set(np.diff(np.flatnonzero(heard(rate_hz=20)[10:]))) == {5}


def test_sensor_noise_is_normal_with_the_given_spread():
    mission = Mission.of(
        fleet.Scenario.of(LONE | {"duration_s": 200, "vehicle": {"dimensions": 1, "sensor_noise": 2}})
    )
    log = fly(mission, controller_for(mission), 0, 0, logged=5).log[:, 1]
    noise = log[:, 3:] - log[:, :2]
    assert np.cov(noise.T) == pytest.approx(4 * np.eye(2), abs=0.15)
    assert np.mean(np.abs(noise) > 4) == pytest.approx(0.0455, abs=0.005)

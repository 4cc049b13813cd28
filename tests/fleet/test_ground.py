"""Platoons and unicycles."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from wayworks import InputError, fleet

PLATOON = {
    "vehicle": {"dimensions": 1, "input_bound": 4},
    "followers": {"offsets": [[-10 * each] for each in range(1, 6)]},
    "leader": {"points": [[0, 0], [10, 100], [20, 300], [25, 400], [28, 430], [35, 432]]},
    "links": {"graphs": [[[each, each + 1] for each in range(5)]], "delay_s": 0.1},
    "separation": {"distance_m": 5},
}
LAGGING = {"a": [[0, 1, 0], [0, 0, 1], [0, 0, -2]], "b": [0, 0, 2], "positions": [0], "input_bound": 4}
VEHICLES = [PLATOON["vehicle"], LAGGING, PLATOON["vehicle"] | {"lag_s": 0.5}]


@pytest.mark.parametrize("vehicle", VEHICLES)
def test_a_platoon_goes_forwards_only_and_keeps_apart_with_or_without_lag(vehicle):
    result = fleet.simulate(PLATOON | {"vehicle": vehicle})
    assert result.states["x1"].min() > -1e-6
    assert result.summary["least_separation"] > 5
    assert "The path asks for an input" in str(result)


def test_a_platoon_may_be_let_reverse():
    assert fleet.simulate(PLATOON | {"vehicle": VEHICLES[0] | {"reverse": True}}).states["x1"].min() < -0.1


def with_headway(headway_s, vehicle, places):
    times = np.arange(len(places)) / 10
    return PLATOON | {
        "vehicle": vehicle,
        "followers": PLATOON["followers"] | {"headway_s": headway_s},
        "leader": {"points": np.column_stack([times, places]).tolist()},
    }


def speeding_up(times):
    return 20 * (times - 10 * np.tanh(times / 10))


@pytest.mark.parametrize("vehicle", VEHICLES)
def test_each_gap_is_the_standstill_gap_plus_the_headway_times_the_speed(vehicle):
    scenario = with_headway(1.2, vehicle, speeding_up(np.arange(800) / 10)) | {"duration_s": 70}
    result = fleet.simulate(scenario)
    assert -np.diff(result.states["x0"][-6:]) == pytest.approx([10 + 1.2 * 20] * 5, abs=0.01)
    assert result.summary["string"]["stable"]


@pytest.mark.parametrize("vehicle", VEHICLES[1:])
def test_a_swing_grows_along_the_string_as_predicted_and_not_at_the_least_headway(vehicle):
    def swinging(headway_s, rad_s):
        times = np.arange(700) / 10
        scenario = with_headway(
            headway_s, vehicle | {"reverse": True, "input_bound": None}, 0.001 * np.sin(rad_s * times)
        )
        scenario["links"] = PLATOON["links"] | {"delay_s": 0.3}
        result = fleet.simulate(scenario | {"duration_s": 60, "separation": None})
        swings = np.ptp(result.states["x0"].to_numpy().reshape(-1, 6)[-2000:], axis=0)
        return result.summary, swings[3] / swings[2]

    found = swinging(0.1, 1)[0]["string"]
    summary, growth = swinging(0.1, found["peak_rad_s"])
    assert (growth, summary["verdict"]) == (pytest.approx(found["peak_gain"], rel=0.01), "fails")
    assert growth > 1.1
    summary, growth = swinging(found["least_headway_s"], found["peak_rad_s"])
    assert (summary["string"]["stable"], growth <= 1) == (True, True)


def test_a_headway_needs_a_chain_of_links():
    scenario = with_headway(1, VEHICLES[0], np.arange(9.0))
    with pytest.raises(InputError, match="listens only to the one before"):
        fleet.simulate(scenario | {"links": {"random_trees": 3}})


ROBOTS = {
    "duration_s": 40,
    "vehicle": {"unicycle": True, "input_bound": [0.6, 2.5]},
    "followers": {"ring_m": 1, "start": [[-1, 0, 3], [0, -1, 1], [1, 0, 0], [0, 1, -2]]},
    "leader": {"points": [[0, 0, 0], [10, 0, 0], [30, 5, 1]], "virtual": True},
    "links": {"graphs": [[[0, 1], [0, 2], [0, 3], [0, 4]]]},
    "separation": {"distance_m": 0.3},
    "safety": {"obstacles": [{"centre": [2.5, 0.5], "radius_m": 0.2}]},
}


def test_unicycles_roll_without_slipping_swap_and_pass_an_obstacle_and_a_pilot_does_the_same():
    result = fleet.simulate(ROBOTS)
    log = result.states.select("x0", "x1", "heading", "u0", "u1").to_numpy().reshape(-1, 5, 5)
    poses, inputs = log[:, 1:, :3].copy(), log[:, 1:, 3:]
    poses[..., :2] -= 0.1 * np.stack([np.cos(poses[..., 2]), np.sin(poses[..., 2])], axis=-1)
    middle, (speed, turn) = (poses[1:, :, 2] + poses[:-1, :, 2]) / 2, inputs[:-1].transpose(2, 0, 1)
    rates = np.stack([speed * np.cos(middle), speed * np.sin(middle), turn], axis=-1)
    assert np.abs(np.diff(poses, axis=0) / 0.01 - rates).max() < 1e-4
    assert (np.abs(inputs) <= [0.6, 2.5 + 1e-9]).all()
    assert min(pdist(each[:, :2]).min() for each in poses[::5]) > 0.3
    assert np.linalg.norm(poses[..., :2] - [2.5, 0.5], axis=2).min() > 0.2
    assert result.summary["settled"] == 1

    policy = fleet.export(ROBOTS).policy
    pilot = policy.pilot(1)
    for now in range(400):
        command = pilot.step(poses[now, 0], [policy.leader_message([0, 0])], poses[now, 1:])
        assert command == pytest.approx(inputs[now, 0], abs=1e-6)

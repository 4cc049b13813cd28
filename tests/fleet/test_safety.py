"""The floor, the fence, obstacles and the speed limit; and a pilot that fails safe."""

import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import pdist

from benchmarks.fleet.missions import tally
from benchmarks.fleet.scenarios import show_flight, varied
from wayworks import InputError, fleet

LANDING = {
    "runs": 1,
    "vehicle": {"dimensions": 3, "input_bound": 4},
    "followers": {"count": 10, "ring_m": 1.5},
    "leader": {"points": [[0, 0, 0, 1.5], [3, 0, 0, 1.5], [5, 0, 0, 0.1], [12, 0, 0, 0.1]]},
    "links": {"random_trees": 2},
    "separation": {"distance_m": 0.3},
}
HOVERING = np.array([0, 0, 1.0, 0, 0, 0])


@pytest.fixture(scope="module")
def policy(tmp_path_factory):
    folder = fleet.export(LANDING).save(tmp_path_factory.mktemp("export"))
    return fleet.Policy.load(folder / "policy.safetensors")


def test_a_landing_never_goes_below_its_lowest_waypoint():
    assert fleet.simulate(LANDING).states["x2"].min() == pytest.approx(0.1, abs=1e-3)


def test_a_crowded_take_off_stays_above_the_floor(real_data):
    scenario = LANDING | {
        "followers": {"ring_m": 1.5, "start": [[x, y, 0] for y in (-2, -3) for x in range(-2, 3)]},
        "leader": {
            "path": real_data / "fleet" / "crazyswarm2_figure8.csv",
            "repeat": True,
            "position": [0, 0, 0.5],
        },
        "links": {"random_trees": 2, "delay_s": 0.1, "loss": 0.2},
        "separation": {"distance_m": 0.5},
    }
    result = fleet.simulate(scenario, runs=5)
    assert min(result.states["x2"].min(), result.summary["least_clearance"]) > -1e-9
    assert result.summary["least_separation"] > 0.5


def test_a_scenario_that_goes_below_zero_has_no_floor_and_says_so():
    dive = LANDING | {"leader": {"points": [[0, 0, 0, 1], [4, 0, 0, -2], [8, 0, 0, -2]], "virtual": True}}
    free, held = (fleet.simulate(each) for each in (dive, dive | {"safety": {"floor_m": -1}}))
    assert "There is no floor" in str(free)
    assert [each.states.filter(agent=1)["x2"].min() for each in (free, held)] == pytest.approx(
        [-2, -1], abs=0.01
    )


@pytest.mark.parametrize("lag_s", [0, 0.3])
def test_a_whole_show_keeps_every_limit_by_the_logged_states(lag_s):
    result = fleet.simulate(show_flight(lag_s=lag_s), runs=1)
    states = result.states.filter(pl.col("agent") > 0).to_numpy()[:, 3:9].reshape(-1, 10, 6)
    places = states[..., :3]
    assert ((places >= [-2.5, -2.5, -1e-9]) & (places <= [8.5, 2.5, 2])).all()
    assert 0.3 < np.linalg.norm(places[..., :2] - [3, 0.1], axis=2).min() < 0.7
    assert 1.5 < np.linalg.norm(states[..., 3:], axis=2).max() <= 2
    assert min(pdist(each).min() for each in places[::5]) > 0.3
    assert places[-1] == pytest.approx([6, 0, 0] - places[0], abs=0.05)


@pytest.mark.parametrize("vehicle", [{}, {"lag_s": 0.3}, {"order": 1}, {"order": 1, "lag_s": 0.3}])
def test_a_column_that_is_led_through_a_fence_stops_at_it_without_piling_up(vehicle):
    scenario = {
        "vehicle": {"dimensions": 2, "input_bound": 4} | vehicle,
        "followers": {"offsets": [[-each, 0] for each in range(5)]},
        "leader": {"points": [[0, 0, 0], [10, 20, 0]], "virtual": True},
        "links": {"random_trees": 1},
        "separation": {"distance_m": 0.5},
        "safety": {"fence": [[-5, -1], [8, 1]]},
    }
    result = fleet.simulate(scenario)
    assert 7.99 < result.states.filter(pl.col("agent") > 0)["x0"].max() < 8.001
    assert result.summary["least_separation"] >= 0.5


def test_followers_get_out_of_the_way_of_a_leader_that_does_not_yield():
    scenario = {
        "vehicle": {"dimensions": 2, "input_bound": 4},
        "followers": {"offsets": [[-1, 0]], "start": [[6, 0]]},
        "leader": {"points": [[0, 0, 0], [10, 15, 0]]},
        "links": {"random_trees": 1},
        "separation": {"distance_m": 0.5},
    }
    summary = fleet.simulate(scenario).summary
    assert (summary["least_separation"] >= 0.5, summary["settled"]) == (True, 1)


def test_random_missions_finish_with_no_breach():
    found = tally(range(20_000, 20_025))
    assert (found["finished"], found["fence"], found["separation"], found["speed"]) == (25, 0, 0, 0)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"safety": {"floor_m": 2}}, "starts below the floor"),
        ({"safety": {"fence": [[9, 9, 9], [-9, -9, 0]]}}, "leaves no room"),
        ({"safety": {"obstacles": [{"centre": [1, 1]}]}}, "obstacle 1 has no size"),
        ({"vehicle": {"dimensions": 3, "lag_s": 0.001}}, "shorter than a step"),
        ({"links": {"random_trees": 1, "burst_s": 1}}, "needs a loss"),
        ({"requirements": {"settle_s": 11}}, "formation in only 8%"),
    ],
)
def test_limits_that_make_no_sense_are_refused(tables, message):
    with pytest.raises(InputError, match=message):
        fleet.simulate(LANDING | tables)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("at", range(6))
def test_a_neighbour_that_is_not_finite_is_never_safe_and_the_pilot_brakes(policy, bad, at):
    own, pilot = np.array([1.5, 0, 1, 1, 0, 0]), policy.pilot(1)
    other = np.array([1.6, 0, 1, 0, 0, 0])
    other[at] = bad
    command = pilot.step(own, [policy.leader_message([3, 0, 1, 1, 0, 0])], [other])
    assert (pilot.safe, pilot.status, command[0] < -2) == (False, "bad input", True)


def test_no_other_bad_input_is_safe_and_the_pilot_recovers(policy):
    own, pilot, good = np.array([1.5, 0, 1, 0, 0, 0]), policy.pilot(1), policy.leader_message(HOVERING)
    for at in range(len(good)):
        pilot.step(own, [good, np.where(np.arange(len(good)) == at, np.nan, good)])
        assert pilot.status == "bad input"
        assert (pilot.step(own, [good]).tolist(), pilot.status) == ([0, 0, 0], "following")
    with pytest.raises(InputError):
        pilot.step(own * np.nan, [good])
    assert not pilot.safe
    for state, nearby in ((own, [[1.6, 0, 1, 0, 0, 0]]), (own - 1.1 * HOVERING, [])):
        pilot.step(state, [good], nearby)
        assert pilot.status == "unsafe"


@pytest.mark.parametrize("floor_m", [0, -100])
def test_when_messages_stop_in_a_descent_it_holds_says_so_and_later_resumes(floor_m):
    policy = fleet.export(LANDING | {"safety": {"floor_m": floor_m}}).policy
    pilot, own, heights = policy.pilot(1), np.array([1.5, 0, 1, 0, 0, -1]), []
    for now in range(600):
        command = pilot.step(own, [policy.leader_message([0, 0, 1, 0, 0, -1])] * (now == 0))
        own += 0.01 * np.append(own[3:], command)
        heights.append(own[2])
    assert (pilot.status, pilot.safe, min(heights) > -1e-3) == ("link lost", False, True)
    assert np.abs(own[3:]).max() < 0.01
    pilot.move_to([-1.5, 0, 0])
    assert np.abs(pilot.step(own, [])).max() < 0.01
    assert (pilot.step(own, [policy.leader_message(HOVERING)])[0], pilot.safe) == (-4, True)


def test_followers_that_hear_only_each_other_find_that_the_leader_is_lost(policy):
    pilots, states = [policy.pilot(1), policy.pilot(2)], policy.offsets[1:3] + HOVERING
    for now in range(100):
        sent = [pilot.message(own) for pilot, own in zip(pilots, states, strict=True)]
        for pilot, own, heard in zip(pilots, states, sent[::-1], strict=True):
            pilot.step(own, [heard, *[policy.leader_message(HOVERING)] * (now == 0)])
    assert [each.status for each in pilots] == ["link lost"] * 2


def test_long_outages_part_a_fast_formation_without_a_collision():
    scenario = varied(show_flight(), links={"random_trees": 1, "loss": 0.3, "burst_s": 2})
    summary = fleet.simulate(scenario, runs=5).summary
    assert summary["lost_steps"] > 1000
    assert (summary["least_separation"] >= 0.3, summary["least_clearance"] > -1e-3) == (True, True)


def test_the_leaders_rate_follows_from_its_state(policy):
    leader, own, pilot = np.array([0, 0, 1.0, 2, 0, 0]), np.array([1.5, 0, 1, 2, 0, 0]), policy.pilot(1)
    for now in range(1000):
        command = pilot.step(own, [policy.leader_message(leader)] * (now % 30 == 0))
        own += 0.01 * np.append(own[3:], command)
        leader[0] += 0.02
    assert own[0] - leader[0] == pytest.approx(1.5, abs=1e-6)


def test_a_controller_that_needs_the_whole_fleet_is_not_exported(show):
    with pytest.raises(InputError, match="mpc does not run on board"):
        fleet.export(LANDING, controller="mpc")
    assert "above a floor at 0 m" in show(fleet.export(LANDING)).content()

"""Single journeys that can be worked out by hand. Everyone walks at 1 m/s."""

import numpy as np
import polars as pl
import pytest

from tests.terminal.builders import flights, rig, small_terminal
from wayworks.terminal import Behaviour
from wayworks.terminal.behaviour.states import ACTIONS
from wayworks.terminal.engine import simulate_with_log
from wayworks.terminal.layout.kinds import FOOD

ONE_LANE = {"lanes": 1, "passengers_per_lane_hour": 60, "variation": 0}


def journeys(terminal, *hours, schedule=None, **fields):
    day = rig(terminal, flights("09:00") if schedule is None else schedule)
    parties = day.singles([day.clock_s(hour) for hour in hours], **fields)
    outcome, log = simulate_with_log(day.model, day.day, parties)
    return outcome, pl.DataFrame(log).with_columns(pl.col("^.*_s$") - day.clock_s(hours[0]))


def test_a_party_walks_the_shortest_way_and_its_members_take_turns():
    outcome, log = journeys(small_terminal(ONE_LANE), 7, size=3)
    assert log.select("time_s", "arrived_s").rows() == [(0, 50), (230, 340)]
    assert outcome.served.sum() == outcome.boardings["boarded"].sum() == 3


def test_a_lane_that_closes_finishes_its_party_and_starts_no_other():
    roster = [{"start": "06:00", "end": "07:01"}, {"start": "07:30", "end": "09:00"}]
    _, log = journeys(small_terminal({**ONE_LANE, "roster": roster}), 7, 7.001)
    assert log.filter(place=0).select("started_s", "left_s").rows() == [(50, 110), (1800, 1860)]


def test_people_leave_a_closed_checkpoint_for_an_open_one():
    near = {"name": "Near", "zone": "Security", **ONE_LANE, "roster": [{"start": "06:00", "end": "07:05"}]}
    far = {"name": "Far", "zone": "Security", **ONE_LANE, "roster": [{"start": "07:05", "end": "09:00"}]}
    outcome, _ = journeys(small_terminal(checkpoints=[near, far]), *[7] * 10)
    assert outcome.served.sum(axis=0).tolist() == [5, 5]
    assert outcome.waited_s.sum() == pytest.approx(600 + 600 + 5 * 250, abs=10)  # the first queue counts too


def test_those_still_queueing_when_the_gate_closes_miss_the_flight():
    outcome, _ = journeys(small_terminal(ONE_LANE), *[8.5] * 30)
    # The gate closes 1,200 s after they enter, and walking takes 160 s of that.
    assert outcome.boardings[["boarded", "missed"]].tolist() == [(17, 13)]
    assert outcome.arrived.sum() == 30


def test_a_delay_lengthens_the_stay_at_the_gate_and_not_the_show_up():
    on_time, late = (rig(small_terminal(), flights("09:00", estimated=time)) for time in ("09:00", "11:00"))
    on_time, late = (simulate_with_log(day.model, day.day, day.draw(1))[0] for day in (on_time, late))
    assert np.array_equal(on_time.served, late.served)
    assert (on_time.people[10 * 6, 2], late.people[10 * 6, 2]) == (0, 100)


def test_connecting_passengers_start_airside():
    outcome, _ = journeys(small_terminal(), 7, connecting=True, journey=1)
    assert (outcome.served.sum(), outcome.boardings["boarded"].sum()) == (0, 1)
    assert not outcome.people[:, :2].any()


def test_fast_track_passes_the_regular_queue():
    terminal = small_terminal({**ONE_LANE, "fast_track_lanes": 1})
    _, log = journeys(terminal, *[7] * 20, 7.1, fast_track=[False] * 20 + [True])
    last = log.filter(party=20).row(0, named=True)
    assert last["started_s"] == last["arrived_s"]


def test_airlines_use_their_own_desks():
    desks = [
        {"name": "Own", "zone": "Hall", "desks": 2, "airlines": ["xa"]},
        {"name": "Common", "zone": "Hall", "desks": 2},
    ]
    schedule = flights("09:00", "09:10", airline=["XA", "XB"])
    outcome, _ = journeys(
        small_terminal(checkin=desks), 7, 7, 7, schedule=schedule, flight=[0, 1, 1], steps=0b11
    )
    assert outcome.served.sum(axis=0)[:2].tolist() == [1, 2]


def test_logged_choices_follow_the_policy_table():
    roomy = {
        section: [{"name": zone, "zone": zone, "capacity": 999} for zone in ("Hall", "Pier")]
        for section in ("shops", "restaurants", "rest_areas", "toilets")
    }
    day = rig(small_terminal({"lanes": 30}, **roomy), flights("09:00", "12:00", passengers=[4000, 4000]))
    _, log = simulate_with_log(day.model, day.day, day.draw(3))
    free = pl.DataFrame(log).filter(pl.col("row") >= 0)
    expected = Behaviour.built_in().probabilities[free["row"]].sum(axis=0)
    assert (abs(np.bincount(free["action"], minlength=ACTIONS) - expected) <= 4 * np.sqrt(expected)).all()
    assert expected[FOOD] > 1000

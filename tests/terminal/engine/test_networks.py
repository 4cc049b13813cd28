"""Journeys of several steps, against queueing theory, fluid limits and an independent model."""

import random
from collections import defaultdict
from itertools import islice

import numpy as np
import polars as pl
import pytest
import simpy
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.terminal.builders import flights, rig
from tests.terminal.engine.test_theory import SETTLED, erlang_c
from tests.terminal.two_way import belt, journey, movements, process, two_way, zone
from wayworks.terminal.engine import simulate, simulate_with_log
from wayworks.terminal.layout.kinds import ENTRANCE, GATE

PER_S = 1 / 60


@pytest.mark.parametrize(
    ("steps", "visits"),
    [
        (["a", "b", "c"], [1, 1, 1]),
        (["a", {"process": "b", "fail_share": 0.25, "on_fail": "a"}, "c"], [4 / 3, 4 / 3, 1]),
        (
            [
                {"process": "a", "fail_share": 0.6, "on_fail": "b"},
                {"process": "c", "fail_share": 0.2, "on_fail": "c"},
            ],
            [1, 0.6, 1.25],
        ),
    ],
    ids=["in series", "with rework", "with a branch and a repeat"],
)
def test_waits_match_a_jackson_network(steps, visits):
    stations = {"a": (2, 60), "b": (3, 100), "c": (1, 30)}
    processes = [process(name, "Search", *own, variation=1) for name, own in stations.items()]
    day = rig(
        two_way(processes=processes, journeys=[journey("departure", *steps)]), flights("01:00", "23:59")
    )
    luck, end_s, arrived, waited_s = np.random.default_rng(1), day.clock_s(21), 0, 0
    for seed in range(400):
        outcome = simulate(
            day.model, day.day, day.singles(luck.uniform(0, end_s, luck.poisson(end_s * PER_S)), seed=seed)
        )
        arrived, waited_s = (
            arrived + outcome.arrived[SETTLED].sum(0),
            waited_s + outcome.waited_s[SETTLED].sum(0),
        )
    servers, service_s = np.transpose(list(stations.values()))
    loads = PER_S * np.array(visits) * service_s / servers
    expected_s = np.array(list(map(erlang_c, servers, loads))) * service_s / (servers * (1 - loads))
    assert arrived / (400 * 16 * 3600 * PER_S) == pytest.approx(visits, rel=0.01)
    assert waited_s / arrived == pytest.approx(expected_s, rel=0.06)


def test_one_flight_into_a_hall_waits_as_a_fluid_does():
    terminal = two_way(
        processes=[process("immigration", "Border", 4, 30, variation=0)],
        journeys=[journey("arrival", "immigration")],
    )
    day = rig(terminal, movements(("A", "10:00", 400)), interval_min=5)
    outcome = simulate(day.model, day.day, day.draw(1))
    last_wait_min = 400 / 8 - 400 / 20
    assert outcome.waited_s.sum() / 400 / 60 == pytest.approx(last_wait_min / 2, rel=0.03)
    assert outcome.queue.max() == pytest.approx(400 - 8 * 20, rel=0.08)
    assert outcome.served[122:130].ravel() == pytest.approx(40, abs=1)


def test_flights_on_one_belt_take_turns():
    terminal = two_way(
        processes=[belt(first_bag_min=15, bags_per_min=10)], journeys=[journey("arrival", "reclaim")]
    )
    parties = rig(terminal, movements(("A", "10:00", 300), ("A", "10:05", 200))).draw(1)
    for flight, span in enumerate([(15, 45), (45, 65)]):
        minutes = (parties["bags_s"][parties["flight"] == flight] - parties["enters_s"].min()) / 60 + 2
        assert (minutes.min(), minutes.max()) == pytest.approx(span, abs=0.7)


@pytest.mark.parametrize("per_m2", [0.5, 1, 2, 3.5])
def test_people_walk_at_weidmanns_speed(per_m2):
    """A crowd waits in the pier for a later flight while one more person walks through it."""
    zones = [zone("Hall", "landside", [0, 0], [10, 10]), zone("Pier", "airside", [10, 0], [100, 10])]
    terminal = two_way(
        zones=zones,
        walkways=[{"between": ["Hall", "Pier"]}],
        entrances=[{"name": "Door", "zone": "Hall", "position": [10, 5]}],
        gates=[{"name": "1", "zone": "Pier", "position": [110, 5]}],
        processes=[],
        journeys=[journey("departure")],
    )
    day, crowd = rig(terminal, flights("12:00")), int(1000 * per_m2)
    parties = day.singles([day.clock_s(8)] * crowd + [day.clock_s(9)], pace_s_m=1 / 1.34)
    _, log = simulate_with_log(day.model, day.day, parties)
    (walk,) = log[log["party"] == crowd]
    assert 100 / (walk["arrived_s"] - walk["time_s"]) == pytest.approx(
        1.34 * (1 - np.exp(-1.913 * (1 / per_m2 - 1 / 5.4))), rel=0.01
    )


def test_a_queue_that_outgrows_its_zone_stands_in_the_one_before():
    processes = [process("immigration", "Border", 1, 30, variation=0)]
    zones = [
        {**each.model_dump(exclude_none=True), "area_m2": 50 if each.name == "Border" else None}
        for each in two_way().zones
    ]
    day = rig(
        two_way(zones=zones, processes=processes, journeys=[journey("arrival", "immigration")]),
        movements(("A", "10:00", 400)),
    )
    outcome = simulate(day.model, day.day, day.draw(1))
    pier, border = outcome.people[66, 2:4]
    assert border == 100
    assert pier + border == pytest.approx(outcome.queue[66, 0], abs=6)


@pytest.mark.parametrize(("call_forward_min", "missed"), [(0, 1), (20, 0)])
def test_a_late_passenger_is_called_forward(call_forward_min, missed):
    processes = [process("security", "Search", 1, 60, variation=0)]
    terminal = two_way(
        {"call_forward_min": call_forward_min},
        processes=processes,
        journeys=[journey("departure", "security")],
    )
    day = rig(terminal, flights("10:00", "14:00"))
    parties = day.singles([day.clock_s(9)] * 100 + [day.clock_s(9.1)], flight=[1] * 100 + [0])
    assert simulate(day.model, day.day, parties).boardings["missed"].tolist() == [missed, 0]


ZONES = {"kiosk": "Hall", "security": "Search", "exit": "Pier", "e-gate": "Border", "booth": "Border"}


@st.composite
def steps_among(draw, *names):
    steps = []
    for name in names:
        keys = draw(st.sampled_from([None, {}, {"share": 0.5}, {"classes": ["local"]}]))
        failure = draw(st.sampled_from([{}, {"fail_share": 0.3, "on_fail": name}]))
        if name == "security" or keys is not None:
            steps.append(
                {
                    "process": name,
                    **({} if name == "security" else keys),
                    **({} if name == "reclaim" else failure),
                }
            )
    return steps


@st.composite
def two_way_days(draw):
    closes = st.none() | st.just([{"start": "07:00", "end": "10:30"}])
    terminal = two_way(
        {"classes": {"local": 0.7, "visitor": 0.3}, "party_size_shares": [0.6, 0.3, 0.1]},
        processes=[
            *(
                process(name, own, draw(st.integers(1, 5)), 30, roster=draw(closes))
                for name, own in ZONES.items()
            ),
            belt(bags_per_min=draw(st.sampled_from([0.2, 12]))),
        ],
        journeys=[
            journey("departure", *draw(steps_among("kiosk", "security", "exit"))),
            journey("arrival", *draw(steps_among("e-gate", "booth", "reclaim"))),
            journey("transfer", *draw(steps_among("booth", "reclaim", "kiosk", "security", "exit"))),
        ],
        toilets=[
            {"name": name, "zone": name, "capacity": 3}
            for name in draw(st.sets(st.sampled_from(["Hall", "Pier", "Bags"])))
        ],
        arrivals={},
    )
    rows = st.tuples(
        st.sampled_from("AD"),
        st.integers(7, 12).map("{:02}:00".format),
        st.integers(30, 150),
        st.integers(0, 30),
    )
    schedule = movements(("A", "08:10", 80, 20), ("D", "10:10", 80, 20), *draw(st.lists(rows, max_size=5)))
    return terminal, schedule, draw(st.integers(0, 2**32))


@settings(max_examples=30, phases=[Phase.generate])
@given(two_way_days())
def test_everyone_takes_their_steps_in_order_and_then_boards_leaves_or_misses(run):
    day = rig(*run[:2])
    parties = day.draw(run[2])
    outcome, log = simulate_with_log(day.model, day.day, parties)
    model, ends = day.model, outcome.boardings["boarded"] + outcome.boardings["missed"]
    assert ends.tolist() == np.bincount(parties["flight"], parties["size"], len(ends)).tolist()
    assert outcome.journeys["passengers"].sum() == parties["size"].sum()
    assert outcome.people.min() >= 0
    assert not outcome.people[-1].any()
    closes_s, finished = day.day.plan.flights["closes_s"], 0
    for (number,), visits in pl.DataFrame(log).group_by("party"):
        party, places = parties[number], [model.places[each] for each in visits["place"]]
        own = model.terminal.all_journeys[party["journey"]]
        due = [step.process for bit, step in enumerate(own.steps) if party["steps"] >> bit & 1]
        passed = list(dict.fromkeys(place.process for place in places if place.process))
        assert passed == due[: len(passed)]
        if places[-1].kind in (GATE, ENTRANCE):
            assert passed == due
            assert (places[-1].kind == ENTRANCE) == (own.direction == "arrival")
            finished += int(party["size"]) * int(visits["arrived_s"][-1] <= closes_s[party["flight"]])
    assert finished == outcome.boardings["boarded"].sum()


class SimPyDay:
    """Two flights land and two leave, in the terminal of `two_way`. Walks are worked out by hand."""

    def __init__(self, seed):
        self.env, self.luck, self.waits, self.missed = (
            simpy.Environment(),
            random.Random(seed),
            defaultdict(list),
            0,
        )
        self.servers = {
            "security": (simpy.Resource(self.env, 2), 34),
            "immigration": (simpy.Resource(self.env, 6), 40),
        }

    def serve(self, name, closes_s=1e9):
        (desk, mean_s), joined_s = self.servers[name], self.env.now
        with desk.request() as turn:
            yield turn | self.env.timeout(max(closes_s - joined_s, 0))
            self.waits[name].append(self.env.now - joined_s)
            if turn.triggered:
                yield self.env.timeout(self.luck.gammavariate(4, mean_s / 4))

    def depart(self, enters_s, closes_s, lands):
        env, speed = self.env, self.luck.uniform(1.2, 1.36)
        yield env.timeout(enters_s)
        if lands:
            yield env.timeout(48.5 / speed)
            yield from self.serve("immigration", closes_s)
        yield env.timeout((125.7 if lands else 40) / speed)
        yield from self.serve("security", closes_s)
        self.missed += env.now + 70 / speed > closes_s

    def arrive(self, off_s, bag_s):
        env, speed = self.env, self.luck.uniform(1.2, 1.36)
        yield env.timeout(off_s + 48.5 / speed)
        yield from self.serve("immigration")
        if bag_s:
            self.waits["reclaim"].append(max(bag_s - env.now - 70 / speed, 0))

    def run(self):
        env, luck, belt_free_s = self.env, self.luck, 0
        for leaves_s in (11 * 3600, 11.5 * 3600):
            draws_min = iter(lambda: luck.lognormvariate(np.log(100), 0.38), None)
            for early_min in islice((each for each in draws_min if 40 <= each <= 300), 160):
                env.process(self.depart(leaves_s - 60 * early_min, leaves_s - 600, False))
        for lands_s in (9.5 * 3600, 9.75 * 3600):
            claims = [turn % 6 != 0 and luck.random() < 0.6 for turn in range(240)]
            first_bag_s = max(lands_s + 900, belt_free_s)
            belt_free_s = first_bag_s + 5 * sum(claims)
            for turn, has_bag in enumerate(claims):
                off_s = lands_s + 120 + 3 * (turn + 0.5)
                if turn % 6:
                    env.process(self.arrive(off_s, has_bag and luck.uniform(first_bag_s, belt_free_s)))
                else:
                    env.process(self.depart(off_s, luck.choice((11, 11.5)) * 3600 - 600, True))
        env.run()
        return [*(np.mean(self.waits[name]) for name in ("security", "immigration", "reclaim")), self.missed]


def test_a_two_way_terminal_agrees_with_simpy():
    habits = {"crowding": False, "call_forward_min": 0, "show_up_hours": [12], "show_up_median_min": [100]}
    terminal = two_way(
        habits,
        processes=[process("security", "Search", 2, 34), process("immigration", "Border", 6, 40), belt()],
    )
    day = rig(
        terminal,
        movements(
            ("A", "09:30", 240, 40), ("A", "09:45", 240, 40), ("D", "11:00", 200, 40), ("D", "11:30", 200, 40)
        ),
    )
    outcomes = (simulate(day.model, day.day, day.draw(seed)) for seed in range(150))
    own = np.array(
        [[*each.waited_s.sum(0) / each.arrived.sum(0), each.boardings["missed"].sum()] for each in outcomes]
    )
    peer = np.array([SimPyDay(seed).run() for seed in range(40)])
    errors = np.sqrt(own.var(axis=0) / len(own) + peer.var(axis=0) / len(peer))
    assert (own.mean(axis=0)[:3] > 60).all()
    assert (abs(own.mean(axis=0) - peer.mean(axis=0)) <= 3.5 * errors).all()

"""What must hold in any terminal, however badly it is staffed."""

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from tests.terminal.builders import flights, rig, small_terminal
from wayworks.terminal.engine import simulate, simulate_with_log
from wayworks.terminal.layout.kinds import GATE, SHOP, TOILET


def clock(minute):
    return f"{minute // 60:02}:{minute % 60:02}"


@st.composite
def rosters(draw, installed):
    edges = sorted(draw(st.sets(st.integers(4 * 60, 12 * 60), min_size=2, max_size=5)))
    shifts = zip(edges, edges[1:] + edges[:1], strict=True)
    return [
        {"start": clock(start), "end": clock(end), "open": draw(st.integers(0, installed))}
        for start, end in shifts
    ]


@st.composite
def staffed(draw, key, **fixed):
    installed = draw(st.integers(1, 6))
    return {**fixed, key: installed, "roster": draw(st.none() | rosters(installed))}


@st.composite
def runs(draw):
    """A day, its parties, and their outcome and decisions."""
    terminal = small_terminal(
        checkpoints=[
            draw(staffed("lanes", name=name, zone="Security", fast_track_lanes=draw(st.integers(0, 1))))
            for name in ("North", "South")[: draw(st.integers(1, 2))]
        ],
        checkin=draw(st.lists(staffed("desks", name="Desks", zone="Hall"), max_size=1)),
        entrances=[{"name": "Door", "zone": "Hall", "capacity": draw(st.none() | st.integers(1, 2))}],
        **{
            section: [
                draw(staffed("capacity", name=zone, zone=zone))
                for zone in draw(st.lists(st.sampled_from(["Hall", "Pier"]), unique=True))
            ]
            for section in ("shops", "restaurants", "rest_areas", "toilets")
        },
    )
    times = draw(st.lists(st.integers(6 * 60, 12 * 60).map(clock), min_size=1, max_size=6))
    seats = [draw(st.integers(20, 200)) for _ in times]
    day = rig(terminal, flights(*times, seats=seats))
    parties = day.draw(draw(st.integers(0, 2**32)))
    outcome, log = simulate_with_log(day.model, day.day, parties)
    log = pl.DataFrame(log)
    processes = np.array([place.process or "" for place in day.model.places])
    kinds = np.array([place.kind for place in day.model.places])
    return (
        day,
        parties,
        outcome,
        log.with_columns(
            size=parties["size"][log["party"]], kind=kinds[log["place"]], process=processes[log["place"]]
        ),
    )


@given(runs())
def test_every_passenger_boards_or_misses_the_flight_and_leaves(run):
    day, parties, outcome, _ = run
    by_flight = np.bincount(parties["flight"], parties["size"], day.day.flights.height)
    assert (outcome.boardings["boarded"] + outcome.boardings["missed"]).tolist() == by_flight.tolist()
    assert outcome.people.min() >= 0
    assert outcome.people.sum(axis=1).max() <= parties["size"].sum()
    assert not outcome.people[-1].any()
    assert not outcome.queue[-1].any()


@given(runs())
def test_no_service_starts_beyond_the_desks_lanes_or_seats_then_open(run):
    day, parties, _, log = run
    for (number,), visits in log.filter(pl.col("started_s") >= 0).group_by("place"):
        place, started, left = (
            day.model.places[number],
            visits["started_s"].to_numpy(),
            visits["left_s"].to_numpy(),
        )
        open_then = place.opening[(started - day.clock_s(0)) // 60]
        held = np.minimum(visits["size"], open_then) if SHOP <= place.kind <= TOILET else np.ones(len(visits))
        in_use = ((started <= started[:, None]) & (started[:, None] < left)) @ held
        assert (open_then > 0).all()
        assert (in_use <= open_then).all()
        assert not place.fast_track or parties["fast_track"][visits["party"]].all()


@given(runs())
def test_nobody_is_airside_without_being_screened(run):
    day, parties, outcome, log = run
    airside = np.array([day.model.terminal.zones[place.zone].area == "airside" for place in day.model.places])
    done = log.filter(pl.col("started_s") >= 0)
    for process, needed_by, next_steps in (
        ("security", ~parties["connecting"], log.filter(airside[log["place"]])),
        ("check-in", parties["steps"] == 0b11, log.filter(process="security")),
    ):
        passed_s = np.where(needed_by, np.inf, 0)
        passed_s[done.filter(process=process)["party"]] = done.filter(process=process)["left_s"]
        assert (passed_s[next_steps["party"]] <= next_steps["time_s"].to_numpy()).all()
    assert (
        outcome.served[:, day.model.places_of(day.model.terminal.security)].sum()
        == done.filter(process="security")["size"].sum()
    )
    closes_s = day.day.plan.flights["closes_s"][parties["flight"][log["party"]]]
    in_time = log.filter(pl.col("arrived_s") <= closes_s, kind=GATE)
    assert in_time["size"].sum() == outcome.boardings["boarded"].sum()


@given(runs())
def test_queues_are_first_come_first_served(run):
    served = run[-1].filter(pl.col("started_s") >= 0).sort("arrived_s", "started_s")
    assert served.select((pl.col("started_s").diff().over("place") >= 0).all()).item()


@given(runs())
def test_logging_changes_nothing(run):
    day, parties, logged, _ = run
    for name, measure in vars(simulate(day.model, day.day, parties)).items():
        assert np.array_equal(measure, getattr(logged, name))


@given(
    checkpoints=st.lists(staffed("lanes", zone="Security"), min_size=1, max_size=2),
    fast_track_lanes=st.integers(0, 1),
    added=st.integers(1, 3),
    departures=st.lists(
        st.tuples(st.integers(6 * 60, 12 * 60), st.integers(50, 300)), min_size=1, max_size=6
    ),
)
def test_more_lanes_never_lengthen_the_mean_wait(checkpoints, fast_track_lanes, added, departures):
    def mean_waits_s(first):
        named = [
            {**each, "name": name, "fast_track_lanes": fast_track_lanes}
            for each, name in zip([first, *checkpoints[1:]], ("North", "South"), strict=False)
        ]
        minutes, seats = zip(*departures, strict=True)
        day = rig(small_terminal(checkpoints=named), flights(*map(clock, minutes), seats=seats))
        outcomes = [simulate(day.model, day.day, day.draw(seed)) for seed in range(12)]
        return np.array([each.waited_s.sum() / each.arrived.sum() for each in outcomes])

    first = checkpoints[0]
    roster = first["roster"] and [{**shift, "open": shift["open"] + added} for shift in first["roster"]]
    longer_s = mean_waits_s({**first, "lanes": first["lanes"] + added, "roster": roster}) - mean_waits_s(
        first
    )
    # A choice of checkpoints may cost a turn at a lane, since people go by the queue and by taste.
    one_turn_s = 3600 / 150 if len(checkpoints) > 1 else 0
    assert longer_s.mean() <= 4 * longer_s.std(ddof=1) / np.sqrt(len(longer_s)) + one_turn_s

"""Counts at processes other than security, made without any of the product's code."""

import numpy as np
import polars as pl
import pytest

from tests.terminal.synthetic import START, day
from wayworks import InputError, terminal

RANDOM = np.random.default_rng(0)
LANDS_MIN, LEAVES_MIN = (
    np.add.outer(1440 * np.arange(9), np.arange(first, 1260, 80)).ravel() for first in (400, 450)
)
SEATS = 300


def times(minutes):
    return np.datetime64(START, "us") + (60 * minutes).astype("timedelta64[s]")


SCHEDULE = pl.concat(
    pl.DataFrame({"time": times(minutes), "direction": way, "seats": SEATS})
    for way, minutes in (("A", LANDS_MIN), ("D", LEAVES_MIN))
)


def hourly(flights_min, per_seat, median_min):
    """Those who pass so long after their flight's time."""
    passes = np.repeat(flights_min, RANDOM.poisson(SEATS * per_seat, len(flights_min)))
    return np.bincount(
        (passes + median_min * RANDOM.lognormal(0, 0.3, len(passes))).astype(int) // 60, minlength=216
    )[:216]


COUNTS = pl.DataFrame(
    {
        "time": times(60 * np.arange(216)),
        "Booths": hourly(LANDS_MIN, np.where(LANDS_MIN % 1440 < 780, 0.9, 0.4), 15),
        "Main": hourly(LEAVES_MIN, 0.5, -80),
        "Check-in": hourly(LEAVES_MIN, 0.35, -95),
    }
)


def process(name, place, zone):
    return {"name": name, "facilities": [{"name": place, "zone": zone, "servers": 40, "service_s": 20}]}


TERMINAL = terminal.Terminal.checked(
    {
        "zones": [
            {"name": name, "area": area, "corner": [60 * number, 0], "size": [60, 40]}
            for number, (name, area) in enumerate(
                [
                    ("Hall", "landside"),
                    ("Search", "landside"),
                    ("Pier", "airside"),
                    ("Border", "arrivals"),
                    ("Exit", "landside"),
                ]
            )
        ],
        "walkways": [
            {"between": pair, "one_way": True}
            for pair in (["Hall", "Search"], ["Search", "Pier"], ["Pier", "Border"], ["Border", "Exit"])
        ],
        "entrances": [{"name": "In", "zone": "Hall"}, {"name": "Out", "zone": "Exit", "share": 0}],
        "gates": [{"name": "1-4", "zone": "Pier"}],
        "processes": [
            process("check-in", "Desks", "Hall"),
            process("security", "Main", "Search"),
            process("immigration", "Booths", "Border"),
        ],
        "journeys": [
            {
                "name": "out",
                "direction": "departure",
                "steps": [{"process": "check-in", "share": 0.4}, "security"],
            },
            {"name": "in", "direction": "arrival", "steps": ["immigration"]},
        ],
    },
    name="terminal.toml",
)


def forecast(counts, **options):
    given = {"terminal": TERMINAL, "date": day(8), "runs": 20, "interval": 60, "country": "none", **options}
    return terminal.forecast(SCHEDULE, counts=counts, **given)


def passed(result, name, hours=(0, 23)):
    rows = result.processes.filter(pl.col("time").dt.hour().is_between(*hours), process=name)
    return rows["passengers"].sum()


def actual(column, hours=(0, 23)):
    return COUNTS.filter(pl.col("time").dt.hour().is_between(*hours))[column].sum() / 9


@pytest.fixture(scope="module")
def all_three():
    return forecast(COUNTS)


def test_each_process_follows_its_own_counts(all_three):
    for name, column in (("immigration", "Booths"), ("security", "Main"), ("check-in", "Check-in")):
        assert passed(all_three, name) == pytest.approx(actual(column), rel=0.06)
    found = all_three.summary["process_counts"]
    assert {name: each["sets"] for name, each in found.items()} == {
        "immigration": "passengers",
        "check-in": "share",
    }
    assert not all_three.summary["level_guessed"]


def test_arrivals_are_fuller_at_the_hours_when_more_were_counted(all_three):
    for hours in ((0, 12), (14, 23)):
        assert passed(all_three, "immigration", hours) == pytest.approx(actual("Booths", hours), rel=0.1)


def test_a_column_of_processes_or_an_option_says_the_same_as_the_places_names(all_three):
    long = COUNTS.unpivot(index="time", variable_name="place", value_name="pax").with_columns(
        process=pl.col("place").replace({"Booths": "Immigration", "Main": "SECURITY"}),
        place=pl.col("place").replace("Booths", "Hall B"),
    )
    assert forecast(long).processes.equals(all_three.processes)
    alone = forecast(COUNTS.select("time", passengers="Booths"), counts_at="Immigration")
    assert passed(alone, "immigration") == pytest.approx(actual("Booths"), rel=0.06)
    assert alone.summary["counts"] is None


def test_without_security_counts_a_desks_counts_set_the_passengers():
    result = forecast(COUNTS.select("time", Desks=pl.col("Check-in") // 2))
    assert passed(result, "check-in") == pytest.approx(actual("Check-in") / 2, rel=0.06)
    assert passed(result, "security") == pytest.approx(passed(result, "check-in") / 0.4, rel=0.03)


def test_counts_that_the_others_rule_out_are_reported():
    result = forecast(COUNTS.select("time", "Main", Desks=pl.col("Main") * 3 // 2), runs=2)
    assert result.summary["process_counts"]["check-in"]["conflicts"]


def test_arrivals_counts_can_be_backtested():
    result = terminal.backtest(SCHEDULE, terminal=TERMINAL, counts=COUNTS.select("time", "Booths"), history=8)
    assert result.summary["scores"]["wayworks"]["wape"] < 12
    assert "an hour at immigration" in str(result)
    assert "When passengers pass" not in result.report()


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        (COUNTS, {"counts_at": "imigration"}, 'Did you mean "immigration"'),
        (None, {"counts_at": "immigration"}, "Add them with --counts"),
        (COUNTS.select("time", pax="Main", process=pl.lit("customs")), {}, 'no process "customs"'),
        (COUNTS.select("time", Booths=10 * pl.col("Booths")), {}, "but the schedule has"),
    ],
)
def test_counts_that_fit_no_process_are_refused(counts, options, message):
    with pytest.raises(InputError, match=message):
        forecast(counts, **options)


def test_a_checkpoint_that_is_named_after_some_desks_is_still_security():
    summary = forecast(COUNTS.select("time", pl.col("Main").alias("Desks checkpoint")), runs=1).summary
    assert (summary["counts"]["checkpoints"], summary["process_counts"]) == (["Desks checkpoint"], {})

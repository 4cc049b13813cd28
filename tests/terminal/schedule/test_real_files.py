import datetime as dt

import pytest

from tests.terminal.schedule.builders import DAY, kept
from wayworks import terminal
from wayworks.common.tables import Reading
from wayworks.terminal.schedule import read_schedule


@pytest.mark.parametrize(
    ("name", "airport", "date", "flights", "seats"),
    [
        ("reunion.ssim", "RUN", "2005-07-15", 9, 2001),
        ("reunion.ssim", "RUN", "2005-08-14", 11, 2054),
        ("bts_departures.csv", None, "2022-07-01", 9, 9 * 150),
        ("bts_departures.csv", None, "2022-01-07", 5, 5 * 150),
        ("weekly_extract.csv", "OSL", "2026-06-10", 3, 629),
        ("airline_export.csv", "YUL", "2026-09-02", 2, 511),
    ],
)
def test_each_export_gives_its_known_flights_and_seats(real_data, name, airport, date, flights, seats):
    summary = terminal.forecast(real_data / "schedules" / name, airport=airport, date=date, runs=2).summary
    assert (summary["flights"], summary["seats"]) == (flights, seats)


def test_a_departure_board_takes_its_seats_from_the_aircraft(real_data):
    summary = terminal.forecast(
        real_data / "schedules" / "departure_board.csv", date="2026-06-10", runs=2
    ).summary
    assert summary["seats_from"] == {"the aircraft type": 4}
    assert summary["left_out"] == {"cancelled": 1, "cargo": 1}


def test_no_row_of_a_web_export_is_lost_to_its_titles_and_footer(real_data):
    assert read_schedule(real_data / "schedules" / "bts_departures.csv").legs.height == 3210


def totals(found, day, *columns):
    tables = (kept(flights(day, day)) for flights in (found.arrivals, found.departures))
    return [(each.height, *(each[name].sum() for name in columns)) for each in tables]


def test_a_planners_design_day(real_data):
    found = read_schedule(real_data / "airports/SFO/design_day.csv", date=DAY)
    assert totals(found, DAY, "seats") == [(697, 113_677), (696, 113_587)]


def test_a_regulators_movements(real_data):
    found = read_schedule(real_data / "airports/GRU/movements.csv")
    assert totals(found, dt.date(2021, 6, 18), "passengers", "connecting") == [
        (206, 29_510, 14_792),
        (216, 32_744, 14_902),
    ]


def test_a_board_whose_codeshares_share_only_a_gate(real_data):
    reading, day = Reading(columns={"departure_utc": "scheduled_flt_time"}), dt.date(2016, 9, 13)
    found = read_schedule(real_data / "airports/CAN/flights.csv", timezone="Asia/Shanghai", reading=reading)
    rows = found.departures(day, day)
    assert (rows.height, kept(rows).height) == (1356, pytest.approx(610, abs=15))

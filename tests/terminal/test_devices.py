"""Learning from sensors that count devices, from days as they were flown, and against yesterday."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

from tests.terminal.builders import DATE, STEADY, small_terminal
from wayworks import InputError, terminal
from wayworks.common.files import Upload
from wayworks.common.tables import Reading
from wayworks.terminal.schedule import read_schedule

AMENITIES = {"rest_areas": [{"name": zone, "zone": zone, "capacity": 300} for zone in ("Hall", "Pier")]}
TERMINAL = small_terminal({"lanes": 8}, passengers=STEADY, **AMENITIES)
SHARE, BACKGROUND, TAXI_MIN = 0.3, 80, 20
DELAYS_MIN = np.random.default_rng(0).choice([0, 0, 30, 90], 39)


def later(minutes):
    return pl.col("departure") + pl.duration(minutes=pl.lit(minutes))


DEPARTURES = [
    dt.datetime.combine(DATE, dt.time(hour)) + dt.timedelta(days=day)
    for day in range(3)
    for hour in range(7, 20)
]
PLANNED = pl.DataFrame({"departure": DEPARTURES, "seats": 350, "passengers": 300})
FLOWN = PLANNED.with_columns(actual=later(DELAYS_MIN + TAXI_MIN))


@pytest.fixture(scope="module")
def people():
    schedule = PLANNED.with_columns(estimated=later(DELAYS_MIN))
    return terminal.forecast(schedule, terminal=TERMINAL, days=3, runs=1).zones.select(
        "time", "zone", "people"
    )


@pytest.fixture(scope="module")
def devices(people):
    seen = np.random.default_rng(1).poisson(SHARE * people["people"].to_numpy() + BACKGROUND)
    return people.select("time", "zone", devices=pl.Series(seen))


def learn(occupancy, schedule=FLOWN, **options):
    return terminal.learn(schedule, terminal=TERMINAL, occupancy=occupancy, **{"rounds": 2, **options})


@pytest.fixture(scope="module")
def learned(devices):
    return learn(devices)


def test_the_sensors_share_and_background_come_back(learned):
    pier = learned.sensors.filter(pl.col("hour").is_between(7, 18), zone="Pier")
    assert pier["share"].mean() == pytest.approx(SHARE, rel=0.15)
    assert pier["background"].mean() == pytest.approx(BACKGROUND, rel=0.15)
    assert (learned.summary["unit"], learned.summary["taxi_min"]) == ("devices", TAXI_MIN)
    assert "What the sensors see" in learned.report()


def test_actual_times_explain_a_delayed_day_and_yesterday_cannot(learned, devices):
    def error(result, column="learned"):
        return (
            result.zones.filter(zone="Pier").select((pl.col(column) - pl.col("observed")).abs().mean()).item()
        )

    assert error(learned) < 0.6 * min(error(learn(devices, PLANNED)), error(learned, "yesterday"))
    assert "better forecast" not in str(learned)


def test_the_held_out_day_teaches_neither_behaviour_nor_sensors(learned, devices):
    last = pl.col("time").dt.date() == DATE + dt.timedelta(days=2)
    other = learn(devices.with_columns(pl.col("devices") * (1 + last)), threads=1)
    assert other.sensors.equals(learned.sensors)
    assert other.zones["learned"].equals(learned.zones["learned"])


def test_q_learning_takes_devices_too(devices):
    result = learn(devices.pivot("zone", index="time"), unit="devices", method="gq-mfi", rounds=10)
    assert result.summary["apfd"] > 0.8


def test_it_says_so_when_yesterday_wins(people):
    first = people.filter(pl.col("time").dt.date() == DATE).with_columns(
        pl.col("people").reverse().over("zone")
    )
    repeated = pl.concat(first.with_columns(pl.col("time") + dt.timedelta(days=day)) for day in range(2))
    result = learn(repeated, PLANNED)
    assert result.summary["apfd_yesterday"] == 1
    assert "Repeating yesterday matches 100%, so for a day like the last it is the better" in str(result)


def test_a_file_named_for_wifi_is_not_silently_taken_as_people(people):
    with pytest.raises(InputError, match="Add --unit devices, or --unit people"):
        learn(Upload("WiFi_march.csv", people.write_csv().encode()))


@pytest.mark.parametrize(
    ("headers", "columns", "delay_min"),
    [
        ("STD,ATD", {}, 25),
        ("STD (UTC),ATD (UTC)", {}, 25),
        ("scheduled_flt_time,actual_flt_time", {"departure_utc": "scheduled_flt_time"}, 25),
        ("scheduled time,actual time local", {"departure_utc": "scheduled time"}, 0),
    ],
)
def test_an_actual_departure_is_read_only_as_flown_and_on_the_schedules_clock(headers, columns, delay_min):
    file = Upload("flights.csv", f"{headers}\n2027-03-09 10:50,2027-03-09 11:15".encode())
    delays = [
        read_schedule(file, timezone="Asia/Shanghai", reading=Reading(columns=columns), as_flown=as_flown)
        .departures(DATE, DATE)["delay_min"]
        .item()
        for as_flown in (False, True)
    ]
    assert delays == [0, delay_min]

"""`size` as a whole, against forecasts of what it says to build, queueing theory and hand arithmetic."""

import datetime as dt
import math
import tomllib

import polars as pl
import pytest

from tests.terminal import synthetic
from tests.terminal.builders import DATE, STEADY, flights, layout, small_terminal
from tests.terminal.two_way import belt, journey, movements, process, two_way
from wayworks import terminal
from wayworks.common.errors import InputError

RUNS = 8
MORNING = ["07:00", "07:20", "07:40", "08:00", "08:10", "08:30", "09:00"]
BOTH_WAYS = movements(
    *(("departure", time, 150) for time in MORNING),
    *(("arrival", time, 160) for time in ("10:00", "10:05", "10:15", "10:30")),
    seats=[200] * 11,
)
FILE = """# Our own terminal.
format = 2
zones = [
  { name = "Hall", area = "landside", corner = [0, 0], size = [60, 30] },
  { name = "Search", area = "landside", corner = [60, 0], size = [20, 30] },  # the old one
  { name = "Pier", area = "airside", corner = [80, 0], size = [120, 30] },
  { name = "Bags", area = "arrivals", corner = [0, 30], size = [200, 30] },
]
walkways = [
  { between = ["Hall", "Search"] }, { between = ["Search", "Pier"], one_way = true },
  { between = ["Pier", "Bags"], one_way = true }, { between = ["Bags", "Hall"], one_way = true },
]
entrances = [{ name = "Door", zone = "Hall", capacity = 1, service_s = 30 }]
gates = [{ name = "1-3", zone = "Pier" }]
journeys = [
  { name = "out", direction = "departure", steps = ["security"] },
  { name = "in", direction = "arrival", steps = ["reclaim"] },
]

[[processes]]
name = "security"
wait_min = 5

[[processes.facilities]]
name = "Main"
zone = "Search"
servers = 2  # since the fire
service_s = 24
roster = [{ start = "04:00", end = "12:00", open = 1 }]

[[processes]]
name = "reclaim"
kind = "belt"
facilities = [{ name = "Belt", zone = "Bags", first_bag_min = 10, bags_per_min = 12 }]
"""


def part(result, place):
    return result.sizes.filter(place=place).row(0, named=True)


def resized(built, name, **keys):
    own = built.process(name)
    return built.with_process(own, facilities=(own.facilities[0].model_copy(update=keys),))


@pytest.fixture(scope="module")
def sized(tmp_path_factory):
    folder = tmp_path_factory.mktemp("size")
    (folder / "terminal.toml").write_text(FILE)
    result = terminal.size(
        BOTH_WAYS, terminal=folder / "terminal.toml", growth=1.5, yearly_percent=4, runs=RUNS
    )
    result.save(folder)
    return result, folder


def failures(built, folder):
    return terminal.forecast(BOTH_WAYS, terminal=built, scenario=folder / "growth.toml", runs=RUNS).failures


def test_a_forecast_of_the_files_that_it_writes_meets_every_service_level(sized):
    result, folder = sized
    check = terminal.forecast(
        BOTH_WAYS, terminal=folder / "sized.toml", scenario=folder / "growth.toml", runs=RUNS
    )
    assert check.failures.is_empty()
    assert check.processes.equals(result.outcome.processes)
    assert check.arrivals["passengers"].sum() == pytest.approx(1.5 * 4 * 160, rel=0.02)


def test_a_tenth_less_of_any_one_thing_fails_there(sized):
    result, folder = sized
    built, belts = result.terminal, result.terminal.process("reclaim")
    lanes = resized(built, "security", servers=part(result, "Main")["needs"] - 1)
    assert "security wait" in failures(lanes, folder)["kind"]
    assert (
        "reclaim wait"
        in failures(built.with_process(belts, facilities=belts.facilities[:-1]), folder)["kind"]
    )
    for zone in built.zones:
        zones = [
            each.model_copy(update={"area_m2": 0.9 * each.floor_m2}) if each is zone else each
            for each in built.zones
        ]
        assert zone.name in failures(built.model_copy(update={"zones": tuple(zones)}), folder)["place"]


def test_the_written_file_keeps_its_comments_and_loses_its_rosters(sized):
    result, folder = sized
    text = (folder / "sized.toml").read_text()
    assert all(each in text for each in ("# Our own terminal.", "# the old one", "# since the fire"))
    security, reclaim = tomllib.loads(text)["processes"]
    assert security["facilities"] == [
        {"name": "Main", "zone": "Search", "servers": part(result, "Main")["needs"], "service_s": 24}
    ]
    assert len(reclaim["facilities"]) == part(result, "Bags belts")["needs"] > 1


def test_sizes_csv_has_each_place_with_what_it_has_and_needs(sized):
    rows = pl.read_csv(sized[1] / "sizes.csv")
    assert rows.select("place", "unit", "has").rows() == [
        ("Main", "servers", 2),  # the building's, whatever the roster opens
        ("Bags belts", "belts", 1),
        ("Pier gates", "gates", 3),
        ("Hall", "m2", 1800),
        ("Search", "m2", 600),
        ("Pier", "m2", 3600),
        ("Bags", "m2", 6000),
    ]
    assert ((rows["needs"] > rows["has"]) == (rows["fails_at_growth"].fill_null(9) <= 1.5)).all()
    later = rows.filter(pl.col("fails_at_growth") > 1)
    assert (1.04 ** later["fails_in_years"]).to_list() == pytest.approx(later["fails_at_growth"], rel=0.01)


def test_the_report_names_what_to_build_and_draws_its_charts(sized, show):
    result, _ = sized
    assert f"Main (security) from 2 to {part(result, 'Main')['needs']} lanes" in repr(result)
    page = show(result)
    assert page.locator("figure.chart svg").count() == page.locator("figure.chart").count() == 4


def erlang_c_servers(per_s, service_s, limit_s, share=0.95):
    load = per_s * service_s
    for servers in range(math.floor(load) + 1, 99):
        last = load**servers / math.factorial(servers) * servers / (servers - load)
        waits = last / (last + sum(load**k / math.factorial(k) for k in range(servers)))
        if waits * math.exp(-(servers - load) * limit_s / service_s) <= 1 - share:
            break
    return servers


def test_steady_traffic_needs_the_servers_that_erlang_c_gives():
    times = [f"{minute // 60:02}:{minute % 60:02}" for minute in range(300, 1200, 5)]
    habits = {**STEADY, "party_size_shares": [1], "show_up_median_min": [90] * 5}
    building = small_terminal(
        {"passengers_per_lane_hour": 40, "variation": 1},
        passengers=habits,
        service_levels={"security_wait_min": 1},
    )
    result = terminal.size(flights(*times, passengers=18), terminal=building, runs=30, interval=60)
    assert part(result, "Main")["needs"] == erlang_c_servers(18 / 300, 90, 60) == 8


def test_a_bottleneck_does_not_hide_what_lies_behind_it():
    def sizing(desks):
        processes = [process("bag drop", "Hall", desks, 60), process("security", "Search", 4, 24)]
        building = two_way(processes=processes, journeys=[journey("departure", "bag drop", "security")])
        return part(terminal.size(BOTH_WAYS, terminal=building, runs=4), "Security")

    choked, free = sizing(2), sizing(60)
    assert choked["needs"] == free["needs"]
    assert free["fails_at_growth"] <= choked["fails_at_growth"] < 1.3 * free["fails_at_growth"]


def test_a_part_fails_at_the_growth_that_its_capacity_allows():
    """Six booths pass 9 a minute. Of n who get off at 20 a minute, 95% wait under 0.95 n (1/9 - 1/20)."""
    booths = {**process("immigration", "Border", 6, 40, variation=0), "wait_min": 15}
    building = two_way(processes=[booths], journeys=[journey("arrival", "immigration")])
    schedule = movements(("arrival", "10:05", 150), seats=[900])
    result = terminal.size(schedule, terminal=building, runs=2, interval=60)
    most = 15 / 0.95 / (1 / 9 - 1 / 20)
    assert part(result, "Immigration")["fails_at_growth"] == pytest.approx(most / 150, rel=0.04)


def test_belts_are_made_faster_only_where_no_number_of_them_will_do():
    """One flight uses one belt. Its 400 bags take 100 minutes at 4 a minute."""
    building = two_way(processes=[belt(bags_per_min=4)], journeys=[journey("arrival", "reclaim")])
    result = terminal.size(movements(("arrival", "10:00", 400)), terminal=building, runs=2)
    assert part(result, "Bags belts")["needs"] == 1
    assert 20 < part(result, "Bags belts, speed")["needs"] < 35
    assert result.outcome.failures.is_empty()


def test_a_limit_that_no_size_meets_is_said_to_be_out_of_reach():
    building = two_way(processes=[belt(first_bag_min=60)], journeys=[journey("arrival", "reclaim")])
    result = terminal.size(movements(("arrival", "10:00", 100)), terminal=building, runs=2)
    assert part(result, "Bags belts")["needs"] is None
    assert not result.summary["met"]
    assert "No size meets the service level at Bags belts" in repr(result)


def test_with_no_terminal_file_there_are_only_needs(tmp_path):
    result = terminal.size(flights(*MORNING), runs=4)
    assert result.sizes["has"].count() == result.sizes["fails_at_growth"].count() == 0
    assert result.sizes["needs"].min() >= 1
    result.save(tmp_path)
    assert terminal.forecast(flights(*MORNING), terminal=tmp_path / "sized.toml", runs=4).failures.is_empty()


def test_a_file_of_the_first_format_is_written_in_the_second():
    shop = {"name": "Shop", "zone": "Pier", "capacity": 9, "roster": [{"start": "05:30", "end": "24:00"}]}
    result = terminal.size(flights(*MORNING), terminal=layout(shops=[shop]), runs=2)
    assert terminal.Terminal.of(tomllib.loads(result.terminal_text)) == result.terminal


def test_counts_choose_the_day_and_give_its_passengers():
    airport = synthetic.airport(21, level=lambda number: 2 if number == 15 else 1)
    schedule, counts = airport.flights, airport.counts()
    result = terminal.size(schedule, counts=counts, rule="peak-day", growth=1.2, runs=2)
    date = synthetic.day(15).date()
    time, count = counts.columns[0], counts.columns[-1]
    assert result.summary["date"] == str(date)
    assert result.summary["passengers"] == pytest.approx(
        1.2 * counts.filter(pl.col(time).dt.date() == date)[count].sum(), rel=0.03
    )


def test_the_busiest_day_is_chosen_unless_one_is_named():
    dates = [DATE + dt.timedelta(days=number) for number in range(3)]
    schedule = pl.concat(
        flights("08:00", date=date, passengers=each) for date, each in zip(dates, (40, 90, 60), strict=True)
    )
    assert terminal.size(schedule, runs=1).days.filter("is_design_day")["date"].to_list() == [dates[1]]
    assert terminal.size(schedule, date=dates[2], runs=1).summary["passengers"] == pytest.approx(60, abs=1)
    with pytest.raises(InputError, match="--date and --rule"):
        terminal.size(schedule, date=dates[2], rule="peak-day")


def test_threads_do_not_change_the_sizes():
    one, two = (terminal.size(flights(*MORNING), runs=6, threads=threads).sizes for threads in (1, 2))
    assert one.equals(two)


def test_a_sample_of_the_runs_leads_to_the_same_servers_as_all_of_them(monkeypatch):
    def sizing():
        return terminal.size(flights(*MORNING[:3], seats=180), terminal=small_terminal(), runs=24)

    monkeypatch.setattr("wayworks.terminal.workflow.size.limits._HEAVIEST_DAY", 1)
    whole = sizing()
    monkeypatch.setattr("wayworks.terminal.workflow.size.trials._QUICK_PASSENGERS", 1)
    sampled = sizing()
    assert part(sampled, "Main")["needs"] == part(whole, "Main")["needs"]
    assert sampled.outcome.failures.is_empty()

"""Arrivals, transfers and any process, through the verbs."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

from tests.terminal.builders import DATE, flights
from tests.terminal.synthetic import airport, day
from tests.terminal.two_way import at, belt, journey, movements, process, two_way
from wayworks import InputError, terminal

DAY = movements(
    ("A", "08:00", 200, 40),
    ("A", "08:30", 150, 30, "BGO"),
    ("D", "10:00", 180, 50),
    ("D", "11:00", 120, 20, "CPH"),
)


def forecast(schedule=DAY, **options):
    return terminal.forecast(schedule, **{"terminal": two_way(), "runs": 20, **options})


def through(result):
    return dict(result.processes.group_by("process").agg(pl.sum("passengers")).rows())


def by_journey(result):
    return dict(result.journeys.select("journey", "passengers").rows())


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    schedule, layout, scenario, _ = terminal.init(tmp_path_factory.mktemp("hub"), hub=True)
    return {"schedule": schedule, "terminal": layout, "runs": 10}, scenario


def test_everyone_is_counted_once_in_each_table():
    result = forecast()
    keys = (
        "arriving_flights",
        "arriving_passengers",
        "transfer_passengers",
        "departing_passengers",
        "flights",
    )
    assert [result.summary[key] for key in keys] == [2, 350, 70, 300, 2]
    assert by_journey(result) == pytest.approx({"departure": 230, "arrival": 280, "transfer": 70})
    assert through(result) == pytest.approx(
        {"security": 300, "immigration": 350, "reclaim": 0.6 * 280}, abs=6
    )
    assert result.arrivals["connecting"].to_list() == pytest.approx([40, 30], abs=3)
    assert result.checkpoints["passengers"].equals(result.processes.filter(process="security")["passengers"])
    assert "arrival" not in result.summary["left_out"]


@pytest.mark.parametrize("side", ["A", "D"])
def test_either_sides_connecting_passengers_fix_the_total(side):
    schedule = DAY.with_columns(pl.when(pl.col("direction") == side).then("connecting"))
    assert by_journey(forecast(schedule))["transfer"] == pytest.approx(70, abs=1)


def test_nobody_connects_outside_the_connecting_times():
    result = forecast(terminal=two_way(transfers={"min_connect_min": 125, "max_connect_min": 160}))
    assert by_journey(result)["transfer"] == 20
    assert result.arrivals["connecting"].to_list() == [0, 20]


def test_a_late_inbound_flight_costs_its_connections():
    late = forecast(scenario={"delays": [{"direction": "arrival", "origin": "JFK", "minutes": 240}]})
    assert late.baseline.summary["missed_connections"] == 0
    assert late.summary["missed_connections"] == pytest.approx(late.arrivals["connecting"][0], abs=0.1)
    assert late.summary["missed_connections"] == pytest.approx(40, abs=3)


def first_off(result):
    return result.processes.filter(pl.col("arrivals") > 0, process="immigration")["time"].min()


def test_arrivals_follow_their_estimate_or_else_past_punctuality():
    layout = two_way(arrivals={})
    assert first_off(forecast(movements(("A", "08:00", 100), estimated=["08:40"]), terminal=layout)) == at(
        8, 40
    )
    past = pl.concat(
        movements(*[("A", "08:00", 100)] * 10, actual=["09:30" if back else None] * 10).with_columns(
            pl.col("actual").cast(pl.String), date=pl.lit(str(DATE - dt.timedelta(days=back)))
        )
        for back in range(12)
    )
    assert first_off(forecast(past, terminal=layout, date=DATE)) == at(9, 30)
    assert first_off(forecast(movements(("A", "08:00", 100)), terminal=layout)) < at(8)


@pytest.mark.parametrize(
    ("wanted", "passengers"),
    [
        ({"international": True}, 111),
        ({"region": "domestic"}, 1000),
        ({"region": "schengen"}, 1010),
        ({"region": "non-EU"}, 1101),
        ({"haul": "long"}, 1),
        ({"countries": ["gb", "DK"]}, 110),
        ({"airlines": "Lufthansa"}, 10),
        ({"start": "22:00", "end": "09:00"}, 1001),
    ],
)
def test_a_flight_takes_the_first_journey_that_fits(wanted, passengers):
    rows = [
        ("A", "08:00", 1, 0, "JFK"),
        ("A", "10:00", 10, 0, "CPH"),
        ("A", "12:00", 100, 0, "LHR"),
        ("A", "23:00", 1000, 0, "BGO"),
    ]
    schedule = movements(*rows, airline=["UA", "DLH", "BA", "SK"], seats=[300, 200, 200, 1000])
    journeys = [
        journey("arrival", "immigration", name="chosen", flights=wanted),
        journey("arrival", name="others"),
    ]
    assert by_journey(forecast(schedule, terminal=two_way(journeys=journeys), runs=1))["chosen"] == passengers


def test_groups_of_flights_have_their_own_classes_shares_and_show_up():
    groups = [
        {
            "flights": {"haul": "long"},
            "classes": {"visitor": 1},
            "shares": {"reclaim": 1},
            "show_up_median_min": 240,
        }
    ]
    booths = [
        {"name": name, "zone": "Border", "servers": 6, "service_s": 30, "classes": [name]}
        for name in ("local", "visitor")
    ]
    layout = two_way(
        {"classes": {"local": 1, "visitor": 0}, "groups": groups},
        processes=[
            process("security", "Search", 4, 24),
            {"name": "immigration", "facilities": booths},
            belt(),
        ],
    )
    result = forecast(DAY.with_columns(connecting=0), terminal=layout)
    places = dict(result.processes.group_by("place").agg(pl.sum("passengers")).rows())
    assert (places["visitor"], places["local"], places["Belt"]) == pytest.approx(
        (200, 150, 200 + 0.6 * 150), abs=4
    )
    assert result.security.filter(pl.col("time") < at(7))["passengers"].sum() > 90


def test_a_flight_gets_a_free_belt_and_its_airlines_door():
    belts = {**belt(), "facilities": [{"name": name, "zone": "Bags"} for name in "123"]}
    layout = two_way(
        processes=[process("security", "Search", 4, 24), belts],
        journeys=[journey("departure", "security"), journey("arrival", "reclaim")],
        entrances=[{"name": "Far", "zone": "Hall"}, {"name": "Near", "zone": "Search", "airlines": ["SAS"]}],
    )
    schedule = movements(*[("A", "08:00", 200)] * 3, ("D", "14:00", 100), airline=["SK"] * 4)
    result = forecast(schedule, terminal=layout)
    by_belt = result.processes.filter(process="reclaim").group_by("place").agg(pl.sum("passengers"))
    assert by_belt["passengers"].to_list() == pytest.approx([200] * 3, abs=0.1)
    assert result.zones.filter(pl.col("time") > at(9), zone="Hall")["people"].sum() == 0


def test_a_direction_with_no_journey_is_left_out_and_counted():
    arriving = forecast(terminal=two_way(processes=[belt()], journeys=[journey("arrival", "reclaim")]))
    assert (arriving.summary["left_out"], arriving.summary["flights"]) == ({"departure": 2}, 0)
    assert "security" not in str(arriving)
    departing = forecast(terminal=two_way(journeys=[journey("departure", "security")]))
    assert (departing.summary["left_out"], departing.summary["arriving_flights"]) == ({"arrival": 2}, 0)


CLASSES = {"classes": {"local": 0.5, "visitor": 0.5}}


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        (
            {"journeys": [journey("arrival", "imigration")]},
            'no process "imigration". Did you mean "immigration"',
        ),
        ({"journeys": [journey("arrival", {"process": "immigration", "classes": ["x"]})]}, 'no class "x"'),
        (
            {"journeys": [journey("departure", "immigration", "security")]},
            'from an entrance to "immigration"',
        ),
        (
            {"journeys": [journey("departure", "security"), journey("arrival", "reclaim", "immigration")]},
            'from "reclaim" to "immigration"',
        ),
        ({"journeys": [journey("departure", "reclaim")]}, "bags are reclaimed once, after landing"),
        ({"journeys": [journey("arrival", {"process": "immigration", "fail_share": 0.1})]}, "go together"),
        (
            {"journeys": [journey("arrival", flights={"airlines": "ZZ"})]},
            "No journey of the terminal file fits",
        ),
        ({"processes": [{"name": "a", "facilities": [{"name": "A", "zone": "Hall"}]}]}, '"A" has no servers'),
        ({"processes": [belt(servers=2)]}, '"Belt" is a belt, and has no servers'),
        (
            {
                "passengers": CLASSES,
                "processes": [process("immigration", "Border", 2, 30, classes=["local"])],
                "journeys": [journey("arrival", "immigration")],
            },
            'no facility of "immigration" serves the class "visitor"',
        ),
    ],
)
def test_a_bad_journey_is_refused_by_name(sections, message):
    with pytest.raises(InputError, match=message):
        forecast(terminal=two_way(**sections))


def test_what_cannot_be_right_leads_the_findings():
    slow = [
        process("security", "Search", 4, 24),
        process("immigration", "Border", 6, 40),
        belt(bags_per_min=0.1),
    ]
    assert "cannot get out within 8 hours" in forecast(terminal=two_way(processes=slow)).headlines()[0].text
    picky = two_way(
        journeys=[
            journey("arrival", "immigration", flights={"international": True}),
            journey("arrival", name="b"),
        ]
    )
    assert (
        "does not tell for 2 arrivals"
        in forecast(DAY.drop("other airport"), terminal=picky).headlines()[0].text
    )
    one_gate = two_way(gates=[{"name": "1", "zone": "Pier"}])
    assert "lands within 20 minutes" in str(
        forecast(movements(("A", "08:00", 50), ("A", "08:10", 50)), terminal=one_gate)
    )


def test_rosters_closures_and_service_times_act_on_any_process(write):
    def immigration(**options):
        return forecast(interval=60, **options).processes.filter(process="immigration")

    roster = write(
        "start,end,process,place,booths\n06:00,09:00,Immigration,immigration,2\n09:00,12:00,immigration,Immigration,5\n"
    )
    closure = {"process": "immigration", "servers": 1, "start": "09:00", "end": "10:00"}
    assert immigration(servers=roster, scenario={"closures": [closure]})["open"][7:13].to_list() == [
        2,
        2,
        4,
        5,
        5,
        0,
    ]
    slower = forecast(scenario={"service_s": {"immigration": 80}})
    assert slower.processes.filter(process="immigration")["needed"].sum() == pytest.approx(
        350 * 80 / 600, rel=0.01
    )
    assert set(slower.failures["kind"]) == {"immigration wait"}
    assert "the mean wait for immigration goes from" in str(slower)


def test_counts_at_security_include_those_who_connect_through_it():
    busy = airport(15)
    landings = busy.flights.select(
        time=pl.col("departure") - pl.duration(hours=2), seats="seats", direction=pl.lit("A")
    )
    schedule = pl.concat(
        [landings, busy.flights.select(time="departure", seats="seats", direction=pl.lit("D"))]
    )
    layout = two_way(
        {"originating_share": 0.8},
        processes=[
            process("security", "Search", 12, 24),
            process("immigration", "Border", 30, 20),
            belt(bags_per_min=60),
        ],
    )
    result = forecast(schedule, terminal=layout, counts=busy.counts(), date=day(14), as_of=day(15), runs=5)
    assert by_journey(result)["transfer"] > 0.2 * result.summary["passengers"]
    assert result.summary["passengers"] == pytest.approx((busy.passes >= day(14)).sum(), rel=0.04)


def test_the_hub_is_planned_at_every_staffed_process(hub, tmp_path, show):
    options, _ = hub
    plan = terminal.plan(**options)
    assert list(plan.summary["processes"]) == [
        "security",
        "bag drop",
        "exit control",
        "booths",
        "transfer security",
    ]
    assert plan.summary["met"]
    assert plan.summary["missed"] <= plan.summary["missed_all_open"] + 3.1
    assert all(own["hours"] < 2.5 * own["workload_hours"] + 20 for own in plan.summary["processes"].values())
    again = terminal.forecast(**options, servers=plan.save(tmp_path / "plan") / "servers.csv")
    assert again.processes.equals(plan.outcome.processes)
    assert "Servers to open for booths" in show(plan).locator("h2").all_inner_texts()


def test_the_hubs_what_if_shows_every_process(hub, show):
    options, scenario = hub
    result = terminal.forecast(**options, scenario=scenario)
    assert result.summary["conflicts"] == {}
    assert result.arrivals.filter(pl.col("carrier") != "XA")["gate"].str.starts_with("B").all()
    assert {"Journeys", "Booths", "Reclaim"} <= set(show(result).locator("h2").all_inner_texts())


@pytest.mark.slow
@pytest.mark.parametrize("method", ["matching", "gq-mfi"])
def test_behaviour_is_learned_in_a_two_way_terminal(method):
    layout = two_way(
        shops=[{"name": name, "zone": name, "capacity": 50} for name in ("Hall", "Pier", "Bags")]
    )
    seen = forecast(terminal=layout, runs=1).zones.select("time", "zone", "people")
    learned = terminal.learn(DAY, terminal=layout, occupancy=seen, method=method, rounds=3)
    result = forecast(terminal=layout, behaviour=learned.behaviour)
    assert np.corrcoef(result.zones["people"], seen["people"])[0, 1] > 0.9
    assert through(result)["immigration"] == pytest.approx(350)


def test_a_terminal_with_no_process_at_all_runs():
    layout = two_way(processes=[], journeys=[journey("departure")])
    assert "About 100 leave on 1 flight" in str(forecast(flights("10:00"), terminal=layout))


def test_sao_paulos_day_has_the_files_passengers(real_data):
    layout = two_way(
        airport="GRU", processes=[], journeys=[journey(each) for each in ("departure", "arrival", "transfer")]
    )
    summary = forecast(
        real_data / "airports/GRU/movements.csv", terminal=layout, date="2021-06-18", runs=2
    ).summary
    assert (summary["arriving_passengers"], summary["departing_passengers"]) == pytest.approx(
        (29_510, 32_744), rel=0.02
    )

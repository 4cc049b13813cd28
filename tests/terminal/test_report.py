"""The report, as Chromium shows it with no network."""

import datetime as dt
import json

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.terminal.builders import DATE, flights, layout
from tests.terminal.synthetic import airport, day
from wayworks import terminal
from wayworks.terminal import example


@pytest.fixture(scope="module")
def demo():
    return terminal.demo(runs=20)


def test_the_words_come_first_and_match_the_tables(show, demo):
    page = show(demo)
    words = page.locator(".headlines")
    peak, failure = (
        demo.security.sort("passengers").row(-1, named=True),
        demo.failures.filter(kind="security wait").sort("people_over").row(-1, named=True),
    )
    expect(words).to_contain_text(f"busiest at {peak['time']:%H:%M}: {peak['passengers']:.0f} passengers")
    expect(words).to_contain_text(
        f"{failure['place']} from {failure['start']:%H:%M} to {failure['end']:%H:%M}"
    )
    expect(words).to_be_in_viewport(ratio=1)
    assert page.locator("h2").all_inner_texts() == [
        "Flow through security",
        "Waits for security",
        "Check-in",
        "Where the service level fails",
        "Crowding",
        "Flights at risk",
        "Assumptions",
    ]


def test_the_chart_shows_the_peak_under_its_own_hour(show, demo):
    page = show(demo)
    chart = page.locator("#flow .chart").first
    hour = chart.locator("text", has_text="07:00").bounding_box()
    page.mouse.move(hour["x"] + hour["width"] / 2 + 6, hour["y"] - 60)
    at_seven = demo.security.filter(pl.col("time").dt.time() == dt.time(7))["passengers"].item()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(f"07:00Passengers screened{at_seven:.4g}")


def test_the_slider_moves_the_floor_plan_through_the_day(show, demo):
    page = show(demo)
    before = page.locator("#floor output").inner_text()
    page.get_by_role("slider").press("ArrowRight")
    now = dt.time.fromisoformat(page.locator("#floor output").inner_text())
    assert now > dt.time.fromisoformat(before)
    people = demo.zones.filter(pl.col("time").dt.time() == now)["people"]
    assert page.locator(".zone b").all_inner_texts() == [f"{each:,.0f}" for each in people]
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#floor output")).not_to_have_text(f"{now:%H:%M}")


def test_a_tap_on_a_zone_names_it(show, demo):
    page = show(demo)
    page.locator("polygon[data-zone]", has_text="Pier A").click(position={"x": 30, "y": 30})
    now = dt.time.fromisoformat(page.locator("#floor output").inner_text())
    people = demo.zones.filter(pl.col("time").dt.time() == now, zone="Pier A")["people"].item()
    expect(page.locator("#floor .chosen")).to_have_text(f"Pier A: {people:,.0f}")


def test_stray_night_passengers_put_no_spike_in_a_chart(show):
    plan = layout({"name": "North", "lanes": 4, "roster": [{"start": "04:00", "end": "23:00", "open": 4}]})
    result = terminal.forecast(
        flights("07:30", "12:00", passengers=200),
        terminal=terminal.Terminal.checked(plan, name="test"),
        runs=50,
    )
    rows = json.loads(show(result).locator("#waits script").text_content())["data"]["values"]
    drawn = max(row["wait_p95_min"] or 0 for row in rows)
    assert result.checkpoints["wait_p95_min"].max() > 2 * drawn
    assert drawn == pytest.approx(
        result.summary["processes"]["security"]["worst_wait"]["wait_p95_min"], abs=0.1
    )


def test_an_assumed_terminal_leads_with_flow_and_lanes(show):
    page = show(terminal.forecast(flights("09:00", seats=180), date=DATE, runs=5))
    assert page.locator("dt").all_inner_texts() == [
        "Passengers",
        "Peak",
        "Lanes needed",
        "Guessed level",
        "No layout",
    ]


def test_users_text_stays_text(show):
    name = "</script><img src=x onerror=alert(1)>'\"{{7*7}}"
    plan = layout({"name": name, "lanes": 1}, name=name)
    plan["zones"][2]["name"] = plan["gates"][0]["zone"] = plan["walkways"][1]["between"][1] = name
    schedule = flights("09:00", passengers=600, destination=name, airline=name)
    page = show(terminal.forecast(schedule, terminal=terminal.Terminal.checked(plan, name="test"), runs=5))
    for place in ("h1", ".headlines", "#failures", "#floor", "#waits figcaption"):
        expect(page.locator(place)).to_contain_text(name)
    expect(page.locator("#flights")).to_contain_text(name.upper())
    assert page.locator("img").count() == 0


def test_a_long_forecast_shows_daily_totals_and_its_busiest_day(show):
    days = [
        flights("09:00", date=DATE + dt.timedelta(days=day), passengers=300 if day == 20 else 100)
        for day in range(60)
    ]
    result = terminal.forecast(pl.concat(days), days=60, runs=2)
    expect(show(result).locator("#flow")).to_contain_text("the busiest day, Monday 29 March 2027")
    assert len(result.report()) < 1_200_000


def test_later_counts_are_drawn_beside_the_forecast(show):
    invented = airport(10)
    page = show(terminal.forecast(invented.flights, counts=invented.counts(), date=day(8), runs=5))
    expect(page.locator(".headlines")).to_contain_text("Demand is fitted to 8 days of counts")
    expect(page.locator("#flow svg").first).to_contain_text("Counted")


def test_a_backtest_gives_its_verdict_scores_and_curves(show):
    invented = airport(21)
    result = terminal.backtest(invented.flights, counts=invented.counts())
    page = show(result)
    expect(page.locator(".headlines")).to_contain_text(f"an hour was {result.scores['wape'][0]:.1f}% off")
    expect(page.locator("#scores tr")).to_have_count(7)
    expect(page.locator("#curves svg")).to_contain_text("Flights at 08:00")


def test_learning_shows_each_observed_zone(show, tmp_path_factory):
    schedule, plan, *_, occupancy, _ = terminal.init(tmp_path_factory.mktemp("example"))
    page = show(terminal.learn(schedule, terminal=plan, occupancy=occupancy, rounds=2))
    expect(page.locator("#zones .chart")).to_have_count(13)
    expect(page.locator(".headlines")).to_contain_text("the figure is optimistic")


@pytest.mark.slow
def test_a_comparison_shows_every_method_and_the_noise_floor(show):
    result = terminal.compare(seeds=2, rounds=2)
    methods = ["matching", "gq-mfi", "gq-mf", "gq", "mfq", "q", "built-in"]
    assert (result.methods.columns[:4], result.methods["method"].to_list()) == (
        ["method", "apfd", "rmse", "mape"],
        methods,
    )
    assert show(result).locator("#scores td:first-child").all_inner_texts() == [*methods, "noise floor"]


def test_a_plan_shows_its_lanes_curve_and_saving(show):
    result = terminal.plan(example.SCHEDULE, terminal=example.TERMINAL, runs=10)
    page = show(result)
    expect(page.locator(".headlines")).to_contain_text("lane-hours fewer than the current roster")
    starts = page.locator("#lanes th.number").all_inner_texts()
    counts = page.locator("#lanes tr", has_text="West").locator(".number").all_inner_texts()
    west = result.lanes.filter(pl.col("lanes") > 0, checkpoint="West")
    for start, lanes in west.select(pl.col("start").dt.to_string("%H:%M"), "lanes").rows():
        assert [int(count) for at, count in zip(starts, counts, strict=True) if at <= start][-1] == lanes
    expect(page.locator("#curve svg")).to_contain_text("Lane-hours")


def test_a_what_if_shows_its_differences(show):
    page = show(
        terminal.forecast(example.SCHEDULE, terminal=example.TERMINAL, scenario=example.SCENARIO, runs=5)
    )
    expect(page.locator("#differences")).to_contain_text("Busier, with two lanes down")
    expect(page.locator("#flow svg").first).to_contain_text("Baseline")

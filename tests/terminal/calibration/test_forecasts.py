"""Forecasts with counts, at an airport whose truth is known."""

import datetime as dt
import re

import numpy as np
import polars as pl
import pytest

from tests.terminal.builders import small_terminal
from tests.terminal.synthetic import MEDIAN_MIN, airport, day
from wayworks import InputError, terminal

AIRPORT = airport()
COUNTS = AIRPORT.counts()
TIME = pl.col("time")


def forecast(counts=COUNTS, flights=AIRPORT.flights, **options):
    return terminal.forecast(
        flights, counts=counts, **{"date": day(28), "interval": 60, "runs": 20, **options}
    )


def wape(table, counts=COUNTS):
    both = table.join(counts.rename({"passengers": "actual"}), on="time", how="left").fill_null(0)
    return 100 * both.select((pl.col("passengers") - pl.col("actual")).abs().sum() / pl.sum("actual")).item()


def total(counts, first, last):
    return counts.filter(TIME.is_between(first, last, closed="left"))["passengers"].sum()


@pytest.fixture(scope="module")
def week():
    return forecast(days=7, runs=60)


def test_the_fit_finds_the_true_curve_and_nears_the_noise_of_the_counts(week):
    assert week.summary["counts"]["median_at_security_min"][1:4] == pytest.approx([MEDIAN_MIN] * 3, abs=4)
    assert wape(week.demand) < 6.5  # Poisson noise alone gives 4.8


def test_the_simulation_reproduces_the_fitted_demand(week):
    assert week.security["passengers"].sum() == pytest.approx(week.demand["passengers"].sum(), rel=0.003)
    assert wape(week.security, week.demand.select("time", "passengers")) < 2


def test_each_run_draws_its_own_demand(week):
    busy = week.demand["passengers"] > 200
    fitted, simulated = (
        (table["passengers_p90"] - table["passengers_p10"]).filter(busy).mean()
        for table in (week.demand, week.security)
    )
    assert fitted < simulated < 1.7 * fitted
    assert (week.days["passengers_p90"] / week.days["passengers_p10"]).min() > 1.05  # hours err together


def test_nothing_after_as_of_reaches_the_forecast():
    as_of = day(28, 9.5)
    later = pl.col("time") >= day(28, 9)  # the hour from 09:00 is not over
    changed = pl.concat(
        [
            COUNTS.filter(~later).with_columns(checkpoint=pl.lit("Main")),
            COUNTS.filter(later).with_columns(pl.col("passengers") * 3, checkpoint=pl.lit("New")),
        ]
    )
    one, other, cut = (
        forecast(counts, as_of=as_of, days=2)
        for counts in (COUNTS.with_columns(checkpoint=pl.lit("Main")), changed, changed.filter(~later))
    )
    for result in (other, cut):
        assert result.summary == one.summary
        assert all(getattr(result, name).equals(getattr(one, name)) for name in (*one.TABLES, "demand"))
    assert other.counted["counted"].sum() > 2 * one.counted["counted"].sum()  # they are only drawn beside it


def test_the_mornings_counts_update_the_rest_of_the_day():
    busy = airport(level=lambda number: 1.2 if number == 28 else 1)
    before, after = (forecast(busy.counts(), as_of=as_of).demand for as_of in (None, "11:00"))
    assert wape(after[:11], busy.counts()) < 0.1
    assert after["passengers_p90"][:11].equals(after["passengers"][:11])
    assert wape(after[11:], busy.counts()) < 0.8 * wape(before[11:], busy.counts())


@pytest.mark.parametrize("level", [0.4, 1.6])
def test_a_sudden_change_of_level_is_followed_within_days(level):
    changed = airport(level=lambda number: level if number >= 25 else 1).counts()
    assert forecast(changed, days=3).summary["passengers"] == pytest.approx(
        total(changed, day(28), day(31)), rel=0.08
    )


def test_one_ruined_day_is_not_a_new_level():
    storm = airport(level=lambda number: 0.2 if number == 27 else 1).counts()
    assert forecast(storm, days=3).summary["passengers"] == pytest.approx(
        total(storm, day(28), day(31)), rel=0.08
    )


def test_missing_hours_and_days_are_not_read_as_zero():
    kept = (np.random.default_rng(0).random(COUNTS.height) > 0.15) & ~COUNTS["time"].is_between(
        day(20), day(23)
    ).to_numpy()
    assert wape(forecast(COUNTS.filter(kept), days=3).demand) < 7


def test_one_day_of_history_is_enough():
    result = forecast(COUNTS.filter(TIME.is_between(day(27), day(28), closed="left")), date=None)
    assert result.summary["date"] == f"{day(28):%F}"
    assert wape(result.demand) < 20


def test_passengers_of_unlisted_flights_queue_but_overfill_no_flight():
    hour = pl.col("departure").dt.hour()
    result = forecast(flights=AIRPORT.flights.filter(hour < 15))
    assert result.summary["passengers"] == pytest.approx(total(COUNTS, day(28), day(29)), rel=0.15)
    assert (result.flights["passengers"] < 1.06 * result.flights["seats"]).all()
    assert result.summary["flights"] == result.flights.height < 45


def test_without_past_flights_the_counts_own_pattern_is_used():
    result = forecast(flights=AIRPORT.flights.filter(pl.col("departure").is_between(day(28), day(29))))
    mondays = np.mean([total(COUNTS, day(number), day(number + 1)) for number in (0, 7, 14, 21)])
    assert result.summary["passengers"] == pytest.approx(mondays, rel=0.08)
    assert "follows the counts' own pattern" in str(result)


def test_finer_counts_teach_the_pattern_within_the_hour():
    train = pl.datetime_range(day(0, 9), day(34, 9), "1d", eager=True).dt.offset_by("20m")
    counts = AIRPORT.counts(10).with_columns(pl.col("passengers") + 150 * TIME.is_in(train.implode()))
    flow = forecast(counts, interval=10).security["passengers"][9 * 6 : 10 * 6]
    assert flow.arg_max() == 2
    assert flow[2] > flow[5] + 50


def split(share, names):
    """Counts at two checkpoints, of which the first has a share."""
    parts = zip(names, (share, 1 - share), strict=True)
    return pl.concat(
        COUNTS.with_columns((pl.col("passengers") * part).round(), checkpoint=name) for name, part in parts
    )


def shares_at(result, hour):
    rows = result.checkpoints.filter(day(28, hour) == TIME)
    return dict(zip(rows["checkpoint"], rows["passengers"] / rows["passengers"].sum(), strict=True))


def test_checkpoints_keep_their_shares_by_time_of_day():
    counts = split(
        pl.when(TIME.dt.hour() < 12).then(0.8).otherwise(0.3), [pl.lit("North Checkpoint"), pl.lit("South")]
    )
    own = small_terminal(
        checkpoints=[{"name": name, "zone": "Security", "lanes": 9} for name in ("south", "North")]
    )
    for result, north in ((forecast(counts), "North Checkpoint"), (forecast(counts, terminal=own), "North")):
        assert (shares_at(result, 9)[north], shares_at(result, 16)[north]) == pytest.approx(
            (0.8, 0.3), abs=0.04
        )


def test_a_renamed_checkpoint_lives_on_under_its_new_name():
    counts = split(
        0.6, [pl.when(day(26) > TIME).then(pl.lit("Old")).otherwise(pl.lit("New")), pl.lit("South")]
    )
    assert shares_at(forecast(counts), 12) == pytest.approx({"New": 0.6, "South": 0.4}, abs=0.04)


def test_a_special_day_is_learned_by_its_name_and_kept_from_other_days():
    fairs = (9, 17, 29)
    counts = airport(level=lambda number: 1.5 if number in fairs else 1).counts()
    special = pl.DataFrame({"date": [day(number).date() for number in fairs], "event": "Fair"})
    expected = forecast(counts, special_days=special, days=3).days["passengers"]
    actual = [total(counts, day(number), day(number + 1)) for number in (28, 29, 30)]
    assert expected.to_list() == pytest.approx(actual, rel=0.15)


def test_as_of_in_another_zone_is_moved_to_the_airports_clock():
    result = forecast(as_of=day(28, 14).replace(tzinfo=dt.UTC), timezone="America/New_York")
    assert result.summary["counts"]["until"] == "2027-03-01 09:00"


def test_nobody_is_expected_in_hours_when_security_is_always_closed():
    demand = forecast(COUNTS.filter(TIME.dt.hour() >= 4)).demand["passengers"]
    assert demand[:2].sum() < 0.3


def test_a_flat_history_stays_flat_a_year_later():
    times = pl.datetime_range(day(0), day(21), "1h", closed="left", eager=True)
    counts = pl.DataFrame({"time": times.filter(times.dt.hour().is_between(4, 19)), "passengers": 500})
    flights = pl.DataFrame(
        {"departure": pl.datetime_range(day(0, 6), day(400), "3h", eager=True), "seats": 900, "airline": "XA"}
    )
    later = forecast(counts, flights, date=day(385), country="none")
    assert later.summary["passengers"] == pytest.approx(8000, rel=0.03)


def test_the_same_seed_gives_the_same_result_on_any_number_of_threads():
    assert forecast(threads=1).zones.equals(forecast(threads=3).zones)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"date": day(0)}, "counts nobody in the 800 days before 2027-02-01 00:00"),
        ({"date": None}, "no flights on 2027-03-08, the day after the counts end"),
        ({"daily_passengers": 5}, "Give only one of them"),
        ({"counts": None, "as_of": "09:00"}, "Add them with --counts"),
        ({"as_of": "soon"}, '--as-of: "soon" is not a moment'),
        ({"as_of": dt.datetime(2027, 6, 1)}, "is after the forecast ends"),
        ({"airprot": "OSL"}, 'Did you mean "airport"?'),
    ],
)
def test_bad_options_are_refused_with_the_remedy(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        forecast(**options)


@pytest.mark.parametrize("level", [0.3, 2.5])
def test_a_morning_that_is_far_off_moves_the_afternoon_but_not_the_next_day(level):
    odd = airport(16, level=lambda number: level if number == 14 else 1)
    demand = forecast(odd.counts(), odd.flights, date=day(14), as_of="11:00", days=2, runs=1).demand
    for first, last in ((day(14, 11), day(15)), (day(15), day(16))):
        assert total(demand, first, last) == pytest.approx(total(odd.counts(), first, last), rel=0.15)


def test_a_few_people_in_an_empty_night_do_not_move_the_day():
    night = pl.DataFrame({"time": [day(28, 1)], "passengers": [25]}, COUNTS.schema)
    with_them = pl.concat([COUNTS.filter(day(28, 1) != TIME), night]).sort("time")
    plain, disturbed = (forecast(each, as_of="09:00", runs=1).demand[9:] for each in (COUNTS, with_them))
    assert disturbed["passengers"].sum() == pytest.approx(plain["passengers"].sum(), rel=0.02)

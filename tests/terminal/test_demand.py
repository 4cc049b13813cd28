import numpy as np
import polars as pl
import pytest
from scipy import stats

from tests.terminal.builders import STEADY, flights, rig, small_terminal
from wayworks.terminal.demand import draw_levels
from wayworks.terminal.layout import Passengers


def test_earliness_is_the_stated_lognormal_within_its_limits():
    day = rig(small_terminal(passengers=STEADY), flights("12:00", passengers=10_000))
    early_min = (day.clock_s(12) - day.draw(1)["enters_s"]) / 60
    curve = stats.lognorm(0.38, scale=100)
    share = (curve.cdf(early_min) - curve.cdf(40)) / (curve.cdf(300) - curve.cdf(40))
    assert stats.kstest(share, "uniform").pvalue > 0.01


def test_parties_have_the_stated_sizes_and_habits():
    parties = rig(
        small_terminal(checkin=[{"name": "Desks", "zone": "Hall", "desks": 1}]),
        flights("12:00", "13:00", passengers=10_000),
    ).draw(1)
    assert parties["size"].sum() == 20_000
    assert np.bincount(parties["size"])[1:] / len(parties) == pytest.approx(
        [0.62, 0.27, 0.06, 0.05], abs=0.01
    )
    assert ((parties["steps"] == 0b10).mean(), parties["fast_track"].mean()) == pytest.approx(
        (0.65, 0.12), abs=0.01
    )


def test_seats_give_passengers_by_load_factor_and_originating_share():
    day = rig(small_terminal(), flights("09:00", "10:00", seats=[200, 100]))
    parties = np.concatenate([day.draw(seed) for seed in range(400)])
    by_kind = np.bincount(parties["connecting"], parties["size"]) / 400
    assert by_kind == pytest.approx([300 * 0.82 * 0.9, 300 * 0.82 * 0.1], rel=0.015)


def test_a_flights_passengers_do_not_depend_on_the_other_flights():
    def passengers_at_noon(*times):
        day = rig(small_terminal(), flights(*times, seats=180))
        parties = pl.DataFrame(day.draw(5)).filter(flight=times.index("12:00"))
        return parties.drop("flight").with_columns(pl.col("enters_s") - day.clock_s(0))

    assert passengers_at_noon("12:00").equals(passengers_at_noon("07:00", "12:00", "12:30"))


def test_levels_average_one_and_span_the_stated_spread():
    levels = np.array([draw.guessed_level for draw in draw_levels(Passengers(), runs=200, seed=0)])
    assert levels.mean() == pytest.approx(1)
    assert np.log(levels).std() == pytest.approx(0.3, rel=0.01)

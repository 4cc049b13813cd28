import datetime as dt
import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from tests.terminal.builders import DATE, STEADY, flights, small_terminal
from wayworks import InputError, terminal
from wayworks.common.parallel import ALL_CORES
from wayworks.terminal import Behaviour
from wayworks.terminal.learning import METHODS, train
from wayworks.terminal.learning.experiment import Experiment
from wayworks.terminal.learning.groups import elbow
from wayworks.terminal.learning.populations import population
from wayworks.terminal.learning.prediction import predict
from wayworks.terminal.learning.scores import apfd

AMENITIES = {
    section: [{"name": zone, "zone": zone, "capacity": 150} for zone in ("Hall", "Pier")]
    for section in ("shops", "restaurants", "rest_areas", "toilets")
}
TERMINAL = small_terminal({"lanes": 8}, passengers=STEADY, **AMENITIES)
TIMES = [f"{hour:02}:{minute}" for hour in range(7, 12) for minute in ("00", "30")]
SCHEDULE = pl.concat(flights(*TIMES, date=DATE + dt.timedelta(days=day), passengers=250) for day in range(3))
OBSERVED = terminal.forecast(
    SCHEDULE, terminal=TERMINAL, behaviour=population("holiday"), days=3, runs=1
).zones.select("time", "zone", "people")


def learn(occupancy=OBSERVED, schedule=SCHEDULE, **options):
    return terminal.learn(schedule, **{"terminal": TERMINAL, "occupancy": occupancy, **options})


@pytest.fixture(scope="module")
def learned():
    return learn()


def test_apfd_counts_cells_within_a_fifth_or_five_people_while_the_terminal_is_in_use():
    observed = np.array([[100, 10, np.nan], [100, 0, 50], [1, 0, 0]])
    simulated = np.array([[119, 16, 7], [121, 5, 44], [99, 99, 99]])
    assert (apfd(simulated, observed), apfd(simulated, observed, 0.1)) == (3 / 5, 1 / 5)
    assert apfd(simulated, observed, occupied_only=True) == 2 / 4


def test_the_elbow_is_where_the_curve_bends():
    assert elbow([100, 60, 22, 20, 18, 17]) == 2


@pytest.mark.slow
def test_at_the_papers_size_matching_beats_sharing_which_beats_learning_alone():
    experiment = Experiment.of(2)
    behaviours = {
        method: train(method, experiment.model, [experiment.training], seed=0).behaviour
        for method in ("matching", "gq-mfi", "q")
    }
    score = {
        name: experiment.score(experiment.forecasts(each))["apfd"]
        for name, each in {**behaviours, "floor": experiment.truth, "built-in": Behaviour.built_in()}.items()
    }
    assert score["floor"] - score["matching"] < (score["floor"] - score["gq-mfi"]) / 2
    assert score["gq-mfi"] > score["q"] + 0.05
    assert score["built-in"] < 0.65


def test_the_last_day_is_held_out_and_matched(learned):
    summary = learned.summary
    assert (summary["training_days"], summary["scored_day"]) == (["2027-03-09", "2027-03-10"], "2027-03-11")
    assert summary["apfd"] > 0.8 > 0.65 > summary["apfd_built_in"]
    other = learn(OBSERVED.with_columns(pl.col("people") * (1 + (pl.col("time").dt.day() == 11))))
    assert np.array_equal(other.behaviour.probabilities, learned.behaviour.probabilities)


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_behaviour_reloads_to_identical_forecasts(method, tmp_path):
    result = learn(method=method, rounds=3, discount="duration")
    path = result.save(tmp_path) / "behaviour.safetensors"
    kept, loaded, built_in = (
        terminal.forecast(SCHEDULE, terminal=TERMINAL, behaviour=each, runs=3)
        for each in (result.behaviour, path, None)
    )
    assert kept.zones.equals(loaded.zones)
    assert not kept.zones.equals(built_in.zones)
    assert np.array_equal(
        learn(method=method, rounds=3, discount="duration", threads=1).behaviour.probabilities,
        result.behaviour.probabilities,
    )


def test_a_behaviour_fits_changed_lanes_but_not_other_zones(learned):
    fewer = small_terminal({"lanes": 6}, **AMENITIES)
    assert (
        terminal.forecast(SCHEDULE, terminal=fewer, behaviour=learned.behaviour, runs=2).summary["flights"]
        == 10
    )
    with pytest.raises(InputError, match="was learned in another terminal"):
        terminal.forecast(SCHEDULE, behaviour=learned.behaviour)


def test_noise_gaps_and_missing_zones_still_teach_the_observed_ones():
    random = np.random.default_rng(0)
    poor = OBSERVED.with_columns(pl.col("people") * random.normal(1, 0.2, OBSERVED.height).clip(0))
    result = learn(poor.filter(random.random(poor.height) > 0.3, pl.col("zone") == "Hall"))
    hall = result.zones.filter(zone="Hall").drop_nulls().sum()
    assert hall["learned"].item() == pytest.approx(hall["observed"].item(), rel=0.15)
    assert "It says nothing of Security and Pier" in str(result)
    assert not result.behaviour.appeal_s[1:].any()


def test_a_wrong_guess_at_the_passengers_is_not_learned_as_behaviour(learned):
    result = learn(schedule=SCHEDULE.drop("passengers").with_columns(seats=200))
    assert result.summary["apfd"] > learned.summary["apfd"] - 0.15


def test_a_stray_row_after_midnight_is_not_the_held_out_day():
    rows = OBSERVED.filter(pl.col("time") <= dt.datetime(2027, 3, 10)).with_columns(pl.col("people") + 1)
    assert not learn(rows.lazy(), rounds=2).summary["held_out"]


def test_wide_tables_and_densities_teach_the_same():
    floors = {zone.name: zone.floor_m2 for zone in TERMINAL.zones}
    density = OBSERVED.select(
        "time", "zone", density=pl.col("people") / pl.col("zone").replace_strict(floors)
    )
    wide = density.pivot("zone", index="time").rename(
        lambda name: name if name == "time" else f"{name.upper()} (per m²)"
    )
    plain, *others = (
        learn(each, rounds=2).zones
        for each in (OBSERVED, OBSERVED.pivot("zone", index="time"), density, wide)
    )
    for other in others:
        assert other["observed"].to_list() == pytest.approx(plain["observed"].to_list(), abs=0.11)


@pytest.mark.slow
def test_matching_finds_a_zone_that_people_favour():
    experiment = Experiment.of(1)
    zones = tuple(zone.name for zone in experiment.model.terminal.zones)
    appeal_s = 25.0 * np.outer([name == "West concourse" for name in zones], np.ones(4))
    model = experiment.model.with_behaviour(replace(Behaviour.built_in(), zones=zones, appeal_s=appeal_s))
    observed_day = replace(
        experiment.training, occupancy=predict(model, experiment.training, runs=1, seed=9).people
    )
    found = train("matching", experiment.model, [observed_day], seed=0, workers=ALL_CORES).behaviour.appeal_s[
        :, 0
    ]
    assert found[zones.index("West concourse")] - found[zones.index("East concourse")] == pytest.approx(
        25, abs=10
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"occupancy": OBSERVED.with_columns(pl.col("zone").replace("Pier", "Peir"))},
            'no zone "Peir". Did you mean "Pier"?',
        ),
        (
            {"occupancy": OBSERVED.with_columns(pl.col("time").dt.offset_by("1y"))},
            "the schedule has no flights then",
        ),
        ({"occupancy": OBSERVED.with_columns(pl.col("people") / 500)}, "Add --unit density"),
        ({"terminal": terminal.Terminal()}, "Give a --terminal file with its layout"),
        (
            {"schedule": SCHEDULE.with_columns(passengers=0), "method": "q"},
            "has no passengers on the observed days",
        ),
        ({"method": "gqmfi"}, 'Did you mean "gq-mfi"?'),
    ],
)
def test_bad_input_is_refused_with_the_remedy(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        learn(**options)


def test_the_hard_truth_differs_in_what_no_learner_is_told():
    easy, hard = Experiment.of(0), Experiment.of(0, difficulty="hard")
    assert np.array_equal(easy.training.parties(0)["enters_s"], hard.training.parties(0)["enters_s"])
    assert np.array_equal(easy.model.stations, hard.model.stations)
    assert np.array_equal(easy.hidden.stations, easy.model.stations)
    knows_all, knows_the_population = (
        hard.score(forecasts)["apfd"]
        for forecasts in (hard.forecasts(hard.truth, 2), easy.forecasts(easy.truth, 2))
    )
    assert easy.score(easy.forecasts(easy.truth, 2))["apfd"] - 0.05 > knows_all > knows_the_population + 0.02

"""Stored terminal files and behaviour models give the numbers that their release gave, within sampling error.

Each `terminal-figures.csv` has a mean and a standard deviation over seeds 100 to 123: of `figures` at 0.2.0
for format 1, and of `hub_figures` at 0.3.0 for format 2.
The Q-learning model is six rounds of `learn` at 0.2.0, on the occupancy that `init` writes.
"""

import gzip
import json
from pathlib import Path

import polars as pl
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

from wayworks import terminal

FORMAT_1, FORMAT_2 = (Path(__file__).with_name(name) for name in ("format-1", "format-2"))
MODELS = {"matching": "terminal-behaviour", "gq-mfi": "terminal-behaviour-gq-mfi"}
CASES = ("alone", "scenario", *MODELS)
DEVIATIONS = 5
LEAST_TOLERANCE = {"wait_min": 0.05, "missed": 1, "person_hours": 1, "passengers": 2}
WAIT = (pl.col("wait_mean_min") * pl.col("arrivals")).sum() / pl.sum("arrivals")


def keywords_of(case, folder):
    if case in MODELS:
        path = folder / "behaviour.safetensors"
        path.write_bytes(gzip.decompress((FORMAT_1 / f"{MODELS[case]}.safetensors.gz").read_bytes()))
        return {"behaviour": path}
    return {"scenario": FORMAT_1 / "terminal-scenario.toml"} if case == "scenario" else {}


def figures(seed=0, **keywords):
    """By measure and place: time spent in zones, mean waits, flow by place and hour, and missed flights."""
    result = terminal.forecast(
        FORMAT_1 / "terminal-schedule.csv",
        terminal=FORMAT_1 / "terminal.toml",
        runs=60,
        seed=seed,
        **keywords,
    )
    hour = pl.col("time").dt.strftime("security at %H:00")
    tables = [
        result.zones.group_by(place="zone").agg(person_hours=pl.sum("people") / 6),
        result.checkpoints.group_by(place="checkpoint").agg(pl.sum("passengers"), wait_min=WAIT),
        result.checkin.group_by(place="checkin").agg(pl.sum("passengers"), wait_min=WAIT),
        result.security.group_by(place=hour).agg(pl.sum("passengers")).filter(pl.col("passengers") > 0),
        result.flights.select(place=pl.lit("all flights"), missed=pl.sum("missed")),
    ]
    return by_measure_and_place(tables)


def hub_figures(seed=0, **keywords):
    result = terminal.forecast(
        FORMAT_2 / "terminal-schedule.csv",
        terminal=FORMAT_2 / "terminal.toml",
        runs=20,
        seed=seed,
        **keywords,
    )
    tables = [
        result.zones.group_by(place="zone").agg(person_hours=pl.sum("people") / 6),
        result.processes.group_by(place="process").agg(pl.sum("passengers"), wait_min=WAIT),
        result.flights.select(place=pl.lit("all flights"), missed=pl.sum("missed")),
    ]
    return by_measure_and_place(tables)


def by_measure_and_place(tables):
    return {
        (measure, place): value
        for table in tables
        for place, measure, value in table.unpivot(index="place").rows()
    }


def departures_from_the_pins(case, found, folder=FORMAT_1):
    pins = pl.read_csv(folder / "terminal-figures.csv").filter(case=case).drop("case")
    assert pins.height > 20
    return {
        (measure, place): (value, mean)
        for measure, place, mean, deviation in pins.rows()
        if not abs((value := found.get((measure, place), 0)) - mean)
        <= max(DEVIATIONS * deviation, LEAST_TOLERANCE[measure])
    }


def swap_shop_and_food(table):
    return table[..., [0, 1, 4, 3, 2, 5]]


def swap_rest_and_toilet(table):
    return table[..., [0, 1, 2, 5, 4, 3]]


def swap_the_landside_stages(table):
    """With the actions that end them, so that the file stays valid."""
    by_stage = table.reshape(*table.shape[:-2], 3, -1, 6)
    return by_stage[..., [1, 0, 2], :, :][..., [1, 0, 2, 3, 4, 5]].reshape(table.shape)


@pytest.mark.parametrize("case", CASES)
def test_stored_files_give_the_pinned_numbers(case, tmp_path):
    assert departures_from_the_pins(case, figures(**keywords_of(case, tmp_path))) == {}


@pytest.mark.parametrize(
    ("case", "scenario"), [("alone", None), ("scenario", FORMAT_2 / "terminal-scenario.toml")]
)
def test_the_stored_hub_gives_the_pinned_numbers(case, scenario):
    assert departures_from_the_pins(case, hub_figures(scenario=scenario), FORMAT_2) == {}


@pytest.mark.parametrize("swap", [swap_shop_and_food, swap_rest_and_toilet, swap_the_landside_stages])
@pytest.mark.parametrize("case", MODELS)
def test_the_pins_notice_permuted_actions_and_stages(case, swap, tmp_path):
    with safe_open(keywords_of(case, tmp_path)["behaviour"], "np") as file:
        arrays, label = file.get_tensors(), json.loads(file.metadata()["wayworks"])
    label.pop("sha256", None)
    arrays["probabilities"] = swap(arrays["probabilities"]).copy()
    save_file(arrays, tmp_path / "permuted.safetensors", {"wayworks": json.dumps(label)})
    assert departures_from_the_pins(case, figures(behaviour=tmp_path / "permuted.safetensors"))

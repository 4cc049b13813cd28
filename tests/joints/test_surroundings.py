"""What a classifier takes from the rest of a survey, and when it must not."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from benchmarks.joints import real
from wayworks import joints
from wayworks.joints.model.blending import Blend, Calibration
from wayworks.joints.model.surroundings import Surroundings
from wayworks.joints.physics.surface import Surface
from wayworks.joints.traces.survey import points_frame

TEN_CORES = {"sound": [269, 309, 78, 341, 209], "crack": [203, 216, 141, 221, 122]}


@pytest.fixture(scope="module")
def model(slab):
    return joints.train(slab, tuner="none", epochs=2).model


def chances(survey, model, **columns):
    survey = replace(survey, points=survey.points.with_columns(**columns))
    return joints.classify(survey, model=model).points.select("^p_.*$").to_numpy()


def test_moving_or_mirroring_a_survey_changes_nothing_and_nor_does_saving(slab, model, tmp_path):
    model.save(tmp_path / "model")
    assert model.calibration.links
    moved = chances(slab, tmp_path / "model", x=812 - pl.col("x"), y=pl.col("y") + 40)
    assert moved == pytest.approx(chances(slab, model), abs=1e-5)


def test_neighbours_count_only_on_a_grid_like_the_one_in_training(slab, model):
    unlinked = replace(model, calibration=replace(model.calibration, links=None))
    wide = {axis: 4 * pl.col(axis) for axis in "xy"}
    assert np.array_equal(chances(slab, model, **wide), chances(slab, unlinked, **wide))
    assert not np.array_equal(chances(slab, model), chances(slab, unlinked))


def test_defects_alone_or_beside_dead_points_are_still_defects(slab, model):
    deep = slab.pick(np.flatnonzero(slab.points["label"] == "deep"))
    deep.recordings[0].samples[7] = 0
    for survey in (deep, deep.pick(np.array([12]))):
        assert set(joints.classify(survey, model=model).points["class"].drop_nulls()) == {"deep"}


def test_contrast_has_no_say_in_a_group_whose_baseline_looks_defective():
    calibration = Calibration(Blend({"pooled": 1}, [0, 0]), Blend({"contrast": 1}, [0, 0]), baseline=0)
    scores = {"pooled": np.eye(2)[[0, 1, 1, 1]], "contrast": np.eye(2)[[0, 0, 0, 0]]}
    groups, is_baseline = np.array([0, 0, 1, 1]), np.array([True, False, True, False])
    surroundings = Surroundings(
        np.zeros((4, 0)), np.zeros(4), groups, is_baseline, Surface.of(points_frame(4))
    )
    assert calibration.logits(scores, surroundings).argmax(axis=1).tolist() == [0, 0, 1, 1]


def test_ten_cores_give_no_more_confidence_than_they_support(real_data):
    slabs = real.load("ntu")
    slab = real.part(slabs, slabs["group"] == "slab_14-6cm")
    truth = slab.pop("label")
    cores = pl.DataFrame(
        [(str(each), name) for name, ids in TEN_CORES.items() for each in ids], ["id", "label"], orient="row"
    )
    points = joints.classify(slab, model=joints.train(slab, manifest=cores, tuner="none", epochs=100)).points
    is_right, confidence = points["class"].to_numpy() == truth, points["confidence"].to_numpy()
    assert (~is_right & (confidence >= 0.9))[truth == "sound"].sum() <= 5
    assert confidence[~is_right & (truth == "sound")].mean() < 0.8 < 0.9 < confidence[is_right].mean()


@pytest.mark.parametrize(("y", "placed"), [([0.0, None, 1.0], [True, False, True]), ([None] * 3, [True] * 3)])
def test_a_point_that_lacks_one_of_its_coordinates_is_nobodys_neighbour(y, placed):
    points = pl.DataFrame({"x": [0.0, 1.0, 2.0], "y": y, "group": "A"}, schema_overrides={"y": pl.Float64})
    assert (Surface.of(points).place >= 0).tolist() == placed

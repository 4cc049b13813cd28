"""Finding defects with no cores, and what a client is shown of them."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from scipy import ndimage
from sklearn.metrics import roc_auc_score

from benchmarks.joints import real
from wayworks import joints
from wayworks.joints.physics.surface import Surface
from wayworks.joints.traces.survey import points_frame
from wayworks.joints.workflow.shared.regions import with_regions


def changed(survey, **columns):
    return replace(survey, points=survey.points.with_columns(**columns))


def mean_auc(points):
    return np.mean(
        [roc_auc_score(each["label"] != "sound", each["score"]) for each in points.partition_by("group")]
    )


def test_joints_and_flaws_rank_first_with_one_set_of_settings(wall, slab):
    across, echo = joints.screen(wall).points, joints.screen(slab).points
    assert min(mean_auc(across), mean_auc(echo)) > 0.97
    signs = pl.concat([across, echo]).group_by("label").agg(pl.col("sign").drop_nulls().mode().first())
    assert (
        dict(signs.rows()).items()
        >= {"cold joint": "late", "shallow": "rings low", "deep": "echoes high"}.items()
    )


@pytest.mark.parametrize(("name", "least"), [("ntu", 0.90), ("sdnet", 0.68)])
def test_real_slabs_and_decks_are_screened(real_data, name, least):
    assert mean_auc(joints.screen(real.load(name)).points) >= least


def test_each_group_is_judged_by_its_own_concrete_and_never_by_position(slab):
    (recording,) = slab.recordings
    other = replace(slab, recordings=(replace(recording, samples=30 * recording.samples, rate_hz=125_000),))
    moved = changed(other, group=pl.lit("thick"), x=500 - pl.col("x"), y=pl.col("y") - 7)
    result = joints.screen([changed(slab, group=pl.lit("thin")), moved])
    thin, thick = (each["score"].to_numpy() for each in result.points.partition_by("group"))
    assert np.corrcoef(thin, thick)[0, 1] > 0.99
    assert result.regions.height == 4


def test_regions_have_the_flaws_extent_and_depth_and_set_the_number_of_cores(slab):
    result = joints.screen(slab, speed=4000)
    deep, shallow = result.regions.select("x_from", "x_to", "y_from", "y_to").rows()
    assert deep + shallow == pytest.approx((1.25, 1.85, 0.45, 0.95, 0.25, 0.75, 0.25, 0.75), abs=0.11)
    assert result.regions["depth_m"].to_list() == pytest.approx([0.145, 0.055], rel=0.03)
    assert set(result.cores["region"]) == {1, 2}
    assert (result.cores.height <= 4, "sound" in result.cores["label"]) == (True, False)
    assert joints.screen(slab, cores=9).cores["id"].n_unique() == 9


def test_sound_concrete_and_a_region_that_is_cored_need_no_core(slab):
    assert joints.screen(slab.pick(np.flatnonzero(slab.points["y"] > 0.95))).cores.is_empty()
    cored = changed(slab, label=pl.when(pl.col("x") == 1.5, pl.col("y") == 0.7).then("label"))
    assert set(joints.screen(cored).cores["region"]) == {2}


def test_a_group_that_is_defective_throughout_is_named(slab):
    groups = (
        pl.when(pl.col("label") == "deep").then(pl.lit("patch")).otherwise((pl.col("x") // 1).cast(pl.String))
    )
    assert "as a whole: patch" in str(joints.screen(changed(slab, group=groups)))


@given(st.integers(0, 999), st.sampled_from([(0.1, 0.1), (0.05, 1.0), (2.0, 0.5)]), st.integers(1, 2))
def test_regions_are_scipys_components_on_any_grid_and_repeats_add_no_area(seed, steps, blows):
    marked = np.random.default_rng(seed).random((7, 6)) < 0.3
    x, y = (
        np.tile(each.ravel() * step, blows)
        for each, step in zip(np.indices(marked.shape), steps, strict=True)
    )
    points = points_frame(len(x), x=x + 1000, y=y)
    surface = Surface.of(points)
    _, regions = with_regions(
        points, surface.regions(np.tile(marked.ravel(), blows)), surface, kind=pl.lit("a")
    )
    cells = np.bincount(ndimage.label(marked, np.ones((3, 3)))[0].ravel())[1:]
    assert sorted(regions["area_m2"]) == pytest.approx(sorted(cells * steps[0] * steps[1]))


def test_one_line_of_points_has_a_length_but_no_area(slab):
    regions = joints.screen(slab.pick(np.flatnonzero(slab.points["y"] == 0.6))).regions
    assert (regions.height, regions["area_m2"].count()) == (2, 0)


def test_on_a_phone_no_cell_covers_another_and_a_tap_shows_its_trace(show, slab):
    page = show(joints.screen(slab, speed=4000))
    page.set_viewport_size({"width": 360, "height": 700})
    page.reload()
    cells = page.locator("#map .mark-rect.role-mark path")
    expect(cells).to_have_count(len(slab))
    first, above, beside = (cells.nth(each).bounding_box() for each in (0, 1, 12))
    assert first["x"] + first["width"] <= beside["x"]
    assert above["y"] + above["height"] <= first["y"]
    assert first["width"] == pytest.approx(first["height"], rel=0.1)
    cells.nth(14).click()
    expect(page.locator("#point output")).to_contain_text("S15: score")
    for view in ("#trace", "#spectrum"):
        expect(page.locator(f"{view} .mark-line path")).to_have_count(2)
        expect(page.locator(view)).to_contain_text("Sound: S")
    expect(page.locator("#b-scan canvas")).to_be_visible()
    expect(page.locator("#echoes .mark-rect.role-mark path")).to_have_count(len(slab))
    expect(page.locator("#regions")).to_contain_text("echoes high")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

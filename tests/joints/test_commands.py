"""Training, classing and screening, as an inspector meets them."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect
from scipy.signal import resample
from sklearn.metrics import confusion_matrix, recall_score

from wayworks import InputError, joints
from wayworks.joints.workflow.shared.coring import choose_cores


def unlabelled(survey):
    return replace(survey, points=survey.points.with_columns(label=pl.lit(None, pl.String)))


def traces_of(survey):
    return survey.recordings[0].samples.copy()


def quick(traces, labels, **more):
    return joints.train(
        {"traces": traces, "label": labels, **more}, rate=5e5, method="spectrum", tuner="none"
    )


def test_training_holds_out_whole_groups_and_scores_as_scikit_learn_does(trained):
    labels, called = trained.points["label"], trained.points["class"]
    assert trained.points.group_by("group").agg(pl.col("fold").n_unique())["fold"].max() == 1
    assert trained.classes["recall"].to_list() == pytest.approx(
        recall_score(labels, called, average=None), abs=1e-4
    )
    assert trained.confusion["traces"].to_list() == confusion_matrix(labels, called).ravel().tolist()
    assert "optimistic" not in str(trained)


def test_with_no_groups_the_score_is_called_optimistic(cored):
    assert "these scores are optimistic" in str(quick(traces_of(cored), cored.points["label"]))
    assert "Each class lies in one group" in str(
        quick(traces_of(cored), cored.points["label"], group=cored.points["label"])
    )


def test_repeated_traces_cannot_flatter_the_score(cored):
    labels = np.random.default_rng(0).choice(["a", "b"], 100)
    result = quick(np.tile(traces_of(cored)[:100], (4, 1)), np.tile(labels, 4))
    assert (result.summary["left_out"], result.summary["accuracy"] < 0.7) == (300, True)
    assert result.points["confidence"].mean() < 0.7


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["sound"] * 20, "needs two classes"),
        (["sound"] * 16 + ["cold"] * 4, '"cold" has 4'),
        ([""] * 20, "No trace has a label"),
    ],
)
def test_too_few_labels_are_refused(cored, labels, message):
    with pytest.raises(InputError, match=message):
        quick(traces_of(cored)[:20], labels)


def test_five_cores_of_each_class_among_blanks_are_enough(cored, unseen):
    labels = [label if row < 15 else "" for row, label in enumerate(cored.points["label"])]
    result = joints.train({"traces": traces_of(cored), "label": labels}, rate=5e5, epochs=60, tuner="none")
    assert joints.classify(unseen, model=result).summary["against_labels"]["accuracy"] > 0.6


def test_the_wall_is_mapped_and_its_defects_are_sent_to_coring(trained, wall):
    result = joints.classify(unlabelled(wall), model=trained)
    assert result.points.columns[:4] == ["id", "class", "confidence", "core"]
    assert result.points["id"].equals(wall.points["id"])
    assert (result.points["class"] == wall.points["label"]).mean() > 0.93
    assert result.points.select(pl.sum_horizontal("^p_.*$")).to_series().to_list() == pytest.approx(
        [1] * 300, abs=1e-5
    )
    assert {"cold joint", "slight"} <= set(result.cores["class"])
    assert set(result.cores["id"]) == set(result.points.filter("core")["id"])
    cored = wall.points.with_columns(pl.when(result.points["core"]).then("label"))
    again = joints.classify(replace(wall, points=cored), model=trained)
    assert not set(again.cores["id"]) & set(result.cores["id"])


@pytest.mark.parametrize(("factor", "lead"), [(2, 0), (0.75, 0), (1, 700), (2.5, 300)])
def test_another_rate_gain_and_trigger_give_the_same_classes(trained, unseen, factor, lead):
    traces = traces_of(unseen)
    longer = np.hstack([np.zeros((96, lead)), traces, traces[:, ::-1][:, :200] * np.linspace(1, 0, 200)])
    other = 40 * resample(longer, round(longer.shape[1] * factor), axis=1) + 3
    same = (
        joints.classify(other, model=trained, rate=5e5 * factor).points["class"]
        == joints.classify(unseen, model=trained).points["class"]
    )
    assert same.mean() > 0.94


def test_traces_that_cannot_hold_the_band_are_refused(trained, unseen):
    with pytest.raises(InputError, match="a rate of 31,250 Hz cannot hold"):
        joints.classify(traces_of(unseen)[:, ::16], model=trained, rate=31_250)
    with pytest.raises(InputError, match="after its onset"):
        joints.classify(traces_of(unseen)[:, :400], model=trained, rate=5e5)


def test_long_recordings_are_cut_down_to_the_blow(cored):
    rng, padded = np.random.default_rng(0), np.zeros((len(cored), 20_000), np.float32)
    for row, trace in zip(padded, traces_of(cored), strict=True):
        row[(start := rng.integers(3000, 12_000)) : start + 512] = trace
    result = quick(padded, cored.points["label"])
    assert result.model.frame.length <= 1024
    assert result.summary["accuracy"] > 0.85


def test_bad_traces_are_flagged_and_dead_ones_get_no_class(trained, unseen):
    traces, rng = traces_of(unseen), np.random.default_rng(0)
    traces[0], traces[1], traces[3] = 0.5, rng.normal(size=512), traces[2]
    traces[4] = traces[4].clip(max=0.6 * traces[4].max())
    traces[5] = np.sin(np.arange(512) * 0.9)
    traces[6] = (traces[6] * 8).round()  # a coarse converter is not clipping
    points = joints.classify(traces, model=trained, rate=5e5).points
    assert points["flags"][:4].to_list() == ["dead", "noisy", None, "duplicate"]
    assert ("clipped" in points["flags"][4], "unlike training" in points["flags"][5]) == (True, True)
    assert "clipped" not in (points["flags"][6] or "")
    assert points["class"][:3].is_null().to_list() == [True, False, False]
    assert points["flags"][7:].count() <= 3


def test_cores_avoid_their_neighbours():
    points = pl.DataFrame({"x": np.arange(10.0), "y": 0.0, "group": "a"})
    assert choose_cores(points, np.array([1, 0.9, 0, 0, 0, 0, 0, 0.6, 0, 0]), 5) == [0, 7, 1]


def test_a_model_with_one_changed_byte_is_refused(trained, unseen, write):
    data = bytearray(trained.model.to_bytes())
    data[-900] ^= 1
    with pytest.raises(InputError, match="damaged"):
        joints.classify(unseen, model=write(bytes(data), "model.safetensors"))


def test_a_synthetic_model_says_so_after_every_file(cored, unseen, tmp_path):
    traces = joints.synthesise(count=30).save(tmp_path / "made") / "traces.npz"
    model = (
        joints.train(traces, method="spectrum", tuner="none").save(tmp_path / "trained") / "model.safetensors"
    )
    assert (
        "learned from simulated traces" in joints.classify(traces_of(unseen), model=model, rate=5e5).report()
    )


def test_the_reports_draw_and_keep_users_text_as_text(show, trained, wall, cored):
    hostile = "</script><img src=x onerror=alert(1)>"
    named = replace(wall, points=unlabelled(wall).points.with_columns(id=hostile + pl.col("id")))
    page = show(joints.classify(named, model=trained))
    expect(page.locator("#map .mark-rect.role-mark").first.locator("path")).to_have_count(300)
    expect(page.locator("#cores")).to_contain_text(hostile)
    expect(show(joints.classify(cored, model=trained)).locator("#map")).to_contain_text("no position")
    expect(show(joints.screen(named)).locator("#notable .chart")).to_have_count(9)
    expect(show(trained).locator("#classes")).to_contain_text("cold joint")


@pytest.mark.slow
def test_the_comparison_has_every_method_split_and_optimiser(show, cored):
    result = joints.compare(cored.pick(np.arange(30, 90)), seeds=1, epochs=2)
    assert result.methods.select("method", "split").n_unique() == 8
    assert result.optimisers["tuner"].to_list() == ["ihlbo", "hlbo", "soa", "ssa", "random", "none"]
    ends = result.fitness.filter(evaluation=300)
    assert ends["fitness"].to_list() == pytest.approx(result.optimisers["fitness"][:5].to_list())
    expect(show(result).locator("#optimisers")).to_contain_text("92.4%")

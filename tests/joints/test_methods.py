"""The classifier's contract, and its parts against scikit-learn, SciPy and plain loops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import norm
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from benchmarks.joints import real
from wayworks import joints
from wayworks.joints.methods.calibration import fit_blend
from wayworks.joints.methods.folds import classes_split_at_random, split_into_folds
from wayworks.joints.methods.learners import PAPER_SVM
from wayworks.joints.methods.tuning import balanced_error
from wayworks.joints.model.members import softmax, svm_scores
from wayworks.joints.networks import layers
from wayworks.joints.networks.training import JAX


def arrays(survey):
    return survey.recordings[0].samples, survey.points["label"].to_numpy()


@pytest.mark.parametrize(("method", "least"), [("paper", 0.6), ("pooled", 0.9), ("spectrum", 0.85)])
def test_each_method_learns_repeats_itself_and_survives_saving(method, least, cored, unseen, tmp_path):
    (traces, labels), (new, truth) = arrays(cored), arrays(unseen)
    before = traces.copy()
    first = joints.Classifier(method, tuner="none", epochs=12, threads=2).fit(traces, labels)
    chances = first.predict_proba(new)
    assert first.score(new, truth) > least
    assert chances.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(traces, before)
    assert np.array_equal(clone(first).set_params(threads=1).fit(traces, labels).predict_proba(new), chances)
    assert first.predict_proba(new[5:6]) == pytest.approx(chances[5:6], abs=1e-6)
    first.model_.save(tmp_path / "model")
    loaded = joints.Model.load(tmp_path / "model")
    assert np.array_equal(loaded.probabilities(loaded.frame.conform(unseen.recordings).traces), chances)


def test_the_classifier_works_in_scikit_learn_with_numbers_for_labels(cored):
    traces, labels = arrays(cored)
    codes = np.select([labels == "sound", labels == "slight"], [2, 10], 1)
    assert cross_val_score(joints.Classifier("spectrum", tuner="none"), traces, codes, cv=2).min() > 0.8


@pytest.mark.slow
def test_the_papers_model_passes_95_percent_on_the_paper_sized_synthetic_set():
    traces, labels = arrays(joints.synthesise().survey)
    order = np.random.default_rng(0).permutation(1920)
    model = joints.Classifier("paper", tuner="ihlbo", epochs=10).fit(traces[order[384:]], labels[order[384:]])
    assert model.score(traces[order[:384]], labels[order[:384]]) > 0.95


@pytest.mark.slow
def test_the_default_classes_a_real_slab_that_it_has_never_seen(real_data):
    slabs = real.load("ntu")
    held = slabs["group"] == "slab_10cm"
    trained = joints.train(real.part(slabs, ~held), tuner="none", epochs=10)
    points = joints.classify(real.part(slabs, held), model=trained).points
    assert trained.model.calibration.links
    assert balanced_accuracy_score(points["label"], points["class"]) > 0.85


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_the_stored_svm_gives_scikit_learns_margins(classes):
    rng = np.random.default_rng(classes)
    labels = np.arange(120) % classes
    features, new = rng.normal(size=(120, 3)) + labels[:, None], 2 * rng.normal(size=(200, 3))
    scores = svm_scores(PAPER_SVM.fit(features, labels, np.array([1.0, -1.0])), new)
    peer, clear = SVC(C=10, gamma=0.1).fit(features, labels), scores.max(axis=1) > 0
    assert clear.mean() > 0.9
    assert np.array_equal(scores.argmax(axis=1)[clear], peer.predict(new)[clear])
    assert classes > 2 or scores[:, 1] == pytest.approx(peer.decision_function(new))


def test_tuning_finds_an_svm_that_the_untuned_one_is_not():
    features = np.random.default_rng(0).uniform(-3, 3, (300, 2))
    labels = (np.sin(3 * features[:, 0]) > 0).astype(int)
    best = PAPER_SVM.tune(features[:200], labels[:200], None, "ihlbo", 0)
    tuned, plain = (
        balanced_error(
            labels[200:],
            svm_scores(PAPER_SVM.fit(features[:200], labels[:200], logs), features[200:]).argmax(axis=1),
        )
        for logs in (best.position, None)
    )
    assert tuned < 0.2 < 0.3 < plain


def test_calibration_recovers_the_true_weight_and_drops_a_useless_member():
    rng = np.random.default_rng(0)
    telling, useless = rng.normal(size=(2, 6000, 3))
    labels = (rng.random((6000, 1)) > softmax(1.5 * telling).cumsum(axis=1)).sum(axis=1)
    blend = fit_blend({"pooled": telling, "spectrum": useless}, labels)
    assert blend.weights == pytest.approx({"pooled": 1.5, "spectrum": 0}, abs=0.1)


def test_a_member_that_neglects_a_rare_class_is_offset():
    rng = np.random.default_rng(0)
    labels = (rng.random(4000) < 0.05).astype(int)
    evidence = rng.normal(2 * labels - 1)
    scores = {"pooled": np.column_stack([3 - evidence, evidence])}
    called = fit_blend(scores, labels).logits(scores).argmax(axis=1)
    assert balanced_accuracy_score(labels, called) == pytest.approx(norm.cdf(1), abs=0.03)


def test_ten_right_calls_do_not_make_a_model_certain():
    labels = np.arange(10) % 2
    scores = {"pooled": 9 * np.eye(2)[labels]}
    assert softmax(fit_blend(scores, labels).logits(scores)).max() < 0.99


@given(st.lists(st.integers(5, 30), min_size=2, max_size=4), st.integers(1, 9), st.integers(0, 99))
def test_folds_keep_groups_whole_and_every_class_in_training(counts, group_count, seed):
    rng, labels = np.random.default_rng(seed), np.repeat(np.arange(len(counts)), counts)
    groups = np.where(labels == 0, 0, rng.integers(group_count, size=len(labels)))
    folds = split_into_folds(labels, groups, rng)
    assert all(set(labels[folds != fold]) == set(labels) for fold in set(folds))
    whole = ~np.isin(labels, classes_split_at_random(labels, groups, folds))
    assert all(len(set(folds[whole & (groups == group)])) <= 1 for group in set(groups))
    assert not whole[0]


@pytest.mark.parametrize("on", [layers.NUMPY, JAX], ids=["numpy", "jax"])
def test_the_convolution_is_numpys(on):
    rng = np.random.default_rng(0)
    x, taps = rng.normal(size=(2, 21, 1)), rng.normal(size=(5, 2))
    found = layers.convolve(on, {"c.weight": taps.reshape(10, 1), "c.bias": np.ones(1)}, "c", x, stride=2)
    expected = 1 + sum(np.correlate(x[channel, :, 0], taps[:, channel], "same") for channel in range(2))
    assert np.asarray(found).ravel() == pytest.approx(expected[::2], abs=1e-5)


@pytest.mark.parametrize("on", [layers.NUMPY, JAX], ids=["numpy", "jax"])
def test_the_bilstm_follows_the_textbook_equations(on):
    rng = np.random.default_rng(0)
    weights, x = layers.bilstm_weights(rng, "l", 3, 2), rng.normal(size=(3, 6, 1)).astype(np.float32)
    expected = []
    for side, steps in enumerate((x[..., 0].T, x[..., 0].T[::-1])):
        h, c, total = np.zeros((3, 2))
        for step in steps:
            drive = (step @ weights["l.weight"] + weights["l.bias"]).reshape(2, 8)[side]
            i, g, o, f = (drive + weights["l.loop"][side] @ h).reshape(4, 2)
            c = expit(f) * c + expit(i) * np.tanh(g)
            total += (h := expit(o) * np.tanh(c))
        expected += list(total / 6)
    assert np.asarray(layers.bilstm_mean(on, weights, "l", x)).ravel() == pytest.approx(expected, abs=1e-5)

"""Training one member of a model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from wayworks.joints.methods.tuning import Svm, balanced_error, label_rmse, stratified_share
from wayworks.joints.model.members import LINEAR, MOST_SD, Member, spectrum_features
from wayworks.joints.networks import network_outputs

PAPER_SVM = Svm(label_rmse, class_weight=None)
SPECTRUM_SVM = Svm(balanced_error, class_weight="balanced", grid=0.25)

_TUNING_SHARE = 0.2
_LINEAR_C = 0.02


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Labelled traces in a model's frame, and the settings to learn them with."""

    traces: np.ndarray
    labels: np.ndarray  # from 0, with none left out
    groups: np.ndarray | None
    top: float  # of the band, as a share of the sampling rate
    tuner: str
    epochs: int | None
    seed: int
    features: Mapping[str, np.ndarray] = field(default_factory=dict)  # for each kind of linear member

    def inputs(self, kind: str) -> np.ndarray:
        return self.features.get(kind, self.traces)

    def part(self, rows: np.ndarray) -> Self:
        groups = None if self.groups is None else self.groups[rows]
        features = {kind: each[rows] for kind, each in self.features.items()}
        return replace(
            self, traces=self.traces[rows], labels=self.labels[rows], groups=groups, features=features
        )


def learn_network(name: str, examples: TrainingSet) -> dict[str, np.ndarray]:
    """The trained weights of the architecture of this name."""
    from wayworks.joints.networks.training import train_network  # `spectrum` has no need of JAX

    rng = np.random.default_rng(examples.seed)
    return train_network(name, examples.traces, examples.labels, epochs=examples.epochs, rng=rng)


def paper_features(examples: TrainingSet) -> tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]:
    """The trained network, its outputs for every trace, and a mask of the traces kept from it for tuning.

    On traces that the network has learned by heart, any SVM is perfect, and there is nothing to tune.
    """
    share = 0 if examples.tuner == "none" else _TUNING_SHARE
    unseen = stratified_share(examples.labels, share, np.random.default_rng(examples.seed))
    weights = learn_network("paper", examples.part(~unseen))
    return weights, network_outputs("paper", weights, examples.traces), unseen


def _learn_paper(examples: TrainingSet) -> Member:
    weights, features, unseen = paper_features(examples)
    tuning = examples.part(unseen)
    best = (
        PAPER_SVM.tune(features[unseen], tuning.labels, tuning.groups, examples.tuner, examples.seed)
        if unseen.any()
        else None
    )
    return Member("paper", weights, PAPER_SVM.fit(features, examples.labels, best and best.position))


def _learn_pooled(examples: TrainingSet) -> Member:
    return Member("pooled", learn_network("pooled", examples), {})


def _learn_spectrum(examples: TrainingSet) -> Member:
    raw = spectrum_features(examples.traces, examples.top)
    scaling = {"top": np.array(examples.top), "mean": raw.mean(axis=0), "spread": raw.std(axis=0) + 1e-6}
    features = (raw - scaling["mean"]) / scaling["spread"]
    best = SPECTRUM_SVM.tune(features, examples.labels, examples.groups, examples.tuner, examples.seed)
    return Member("spectrum", scaling, SPECTRUM_SVM.fit(features, examples.labels, best and best.position))


def _learn_linear(kind: str, examples: TrainingSet) -> Member:
    """Class-weighted logistic regression, held back hard, since the features will shift on other concrete."""
    from sklearn.linear_model import LogisticRegression

    raw = examples.inputs(kind).astype(float)
    front = {"mean": raw.mean(axis=0), "spread": raw.std(axis=0) + 1e-6}
    scaled = ((raw - front["mean"]) / front["spread"]).clip(-MOST_SD, MOST_SD)
    fitted = LogisticRegression(C=_LINEAR_C, class_weight="balanced", max_iter=1000).fit(
        scaled, examples.labels
    )
    sides = np.array([-0.5, 0.5]) if len(fitted.classes_) == 2 else 1  # for two, it gives one logit
    return Member(
        kind, front | {"slopes": fitted.coef_.T * sides, "intercepts": fitted.intercept_ * sides}, {}
    )


LEARNERS: dict[str, Callable[[TrainingSet], Member]] = {
    "paper": _learn_paper,
    "pooled": _learn_pooled,
    "spectrum": _learn_spectrum,
    **{kind: partial(_learn_linear, kind) for kind in LINEAR},
}

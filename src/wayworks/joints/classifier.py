"""The methods as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from wayworks.common.parallel import Workers
from wayworks.joints.methods.fitting import fit_model
from wayworks.joints.options import MethodOptions
from wayworks.joints.traces import Recording


class Classifier(ClassifierMixin, BaseEstimator):
    """Classes the rows of an array of traces, with calibrated probabilities.

    Args:
        method: "blend", "pooled", "spectrum", or the paper's CNN-BiLSTM-SVM, "paper".
        tuner: For the SVM: "ihlbo", "hlbo", "soa", "ssa", "random" or "none". Unless given, the method's own.
        epochs: Of a network's training. Unless given, 500 for "paper" and else 30.
        rate: The sampling rate in Hz. It matters only if `model_` is saved for `classify`.

    Attributes:
        classes_: The labels, in the order of `predict_proba`'s columns.
        model_: The trained `Model`.
    """

    def __init__(
        self,
        method: str = "blend",
        *,
        tuner: str | None = None,
        epochs: int | None = None,
        rate: float = 500_000.0,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self.method = method
        self.tuner = tuner
        self.epochs = epochs
        self.rate = rate
        self.seed = seed
        self.threads = threads

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:  # noqa: N803 (scikit-learn's name)
        """Learn. With `groups`, such as slabs or rings, the probabilities are calibrated for new groups."""
        settings = {name: getattr(self, name) for name in ("method", "tuner", "epochs", "seed", "threads")}
        options = MethodOptions.given(**settings)
        traces, labels = map(np.asarray, validate_data(self, X, y, dtype=np.float32))
        check_classification_targets(labels)
        check_consistent_length(labels, groups)
        groups = None if groups is None else np.asarray(groups).astype(str)
        self.model_ = fit_model([Recording("X", traces, self.rate)], labels, groups, options).model
        self.classes_ = np.unique(labels)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:  # noqa: N803
        """Each class's probability for each trace."""
        check_is_fitted(self)
        traces: Any = validate_data(self, X, dtype=np.float32, reset=False)
        conformed = self.model_.frame.conform([Recording("X", traces, self.rate)])
        return self.model_.probabilities(conformed.traces, workers=Workers(self.threads))

    def predict(self, X: Any) -> np.ndarray:  # noqa: N803
        """The likeliest class of each trace."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

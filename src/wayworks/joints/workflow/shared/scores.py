"""How well probabilities match the labels."""

from collections.abc import Sequence

import numpy as np
import polars as pl

_CONFIDENCE_EDGES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.97)


def confusion_matrix(labels: np.ndarray, called: np.ndarray, classes: int) -> np.ndarray:
    """Counts of (true class, called class)."""
    return np.bincount(labels * classes + called, minlength=classes**2).reshape(classes, classes)


def accuracies(labels: np.ndarray, called: np.ndarray) -> dict[str, float]:
    """The mean of the classes' recalls, and the share of calls that are right."""
    recalls = [np.mean(called[labels == label] == label) for label in np.unique(labels)]
    return {"balanced_accuracy": float(np.mean(recalls)), "accuracy": float(np.mean(called == labels))}


def class_table(classes: Sequence[str], matrix: np.ndarray) -> pl.DataFrame:
    """Recall and precision. Recall's range is Wilson's 80% interval, as if the traces were independent."""
    counts = {
        "class": classes,
        "traces": matrix.sum(axis=1),
        "called": matrix.sum(axis=0),
        "right": matrix.diagonal(),
    }
    n, right, z = pl.col("traces"), pl.col("right"), 1.2816
    middle = (right + z**2 / 2) / (n + z**2)
    half = z * (right * (n - right) / n + z**2 / 4).sqrt() / (n + z**2)
    return (
        pl.DataFrame(counts)
        .select(
            "class",
            "traces",
            recall=right / n,
            recall_p10=middle - half,
            recall_p90=middle + half,
            precision=right / pl.col("called"),
        )
        .with_columns(pl.selectors.float().fill_nan(None).round(4))
    )


def confusion_table(classes: Sequence[str], matrix: np.ndarray) -> pl.DataFrame:
    pairs = [(label, called) for label in classes for called in classes]
    return pl.DataFrame(pairs, schema=["label", "class"], orient="row").with_columns(traces=matrix.ravel())


def calibration_table(labels: np.ndarray, chances: np.ndarray) -> pl.DataFrame:
    """How often the call was right, for bands of confidence."""
    confidence = chances.max(axis=1)
    rows = pl.DataFrame(
        {
            "band": np.digitize(confidence, _CONFIDENCE_EDGES),
            "confidence": confidence,
            "right": chances.argmax(axis=1) == labels,
        }
    )
    bands = rows.group_by("band").agg(pl.col("confidence", "right").mean().round(4), traces=pl.len())
    return bands.sort("band").drop("band")


def called_columns(classes: Sequence[str], chances: np.ndarray) -> list[pl.Series]:
    """`class`, `confidence`, and `p_` with each class's name. A row of NaN has none."""
    names = pl.Series("class", classes).gather(np.nan_to_num(chances).argmax(axis=1))
    figures = {"confidence": chances.max(axis=1)} | {
        f"p_{name}": each for name, each in zip(classes, chances.T, strict=True)
    }
    columns = [pl.Series(name, each.round(6)).fill_nan(None) for name, each in figures.items()]
    return [names.set(columns[0].is_null(), None), *columns]

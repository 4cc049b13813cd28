"""What `train` returns."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.report.result_page import Result
from wayworks.joints.model import Model
from wayworks.joints.report import training


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Training(Result):
    """A trained `model`, and its scores on held-out traces. Saving it also writes `model.safetensors`."""

    REPORT = training
    TABLES = ("classes", "confusion", "calibration", "folds", "points")
    FILES = ("model.safetensors",)

    model: Model
    classes: pl.DataFrame  # each one's recall and precision
    confusion: pl.DataFrame  # traces by label and called class
    calibration: pl.DataFrame  # how often a call is right, by its confidence
    folds: pl.DataFrame  # each one's groups and scores
    points: pl.DataFrame  # each labelled trace's call while it was held out

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"model.safetensors": self.model.to_bytes()}

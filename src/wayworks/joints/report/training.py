"""The result of `train`."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, Reported
from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import quantity, tooltip
from wayworks.common.report.theme import BLUE, INK, MUTED
from wayworks.joints.report.survey import SYNTHETIC_MODEL
from wayworks.joints.workflow.training import TrainingResult


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Training(TrainingResult, Reported):
    """A trained `model`, and its scores on held-out traces. Saving it also writes `model.safetensors`."""

    TABLES = ("classes", "confusion", "calibration", "folds", "points")
    FILES = ("model.safetensors",)

    def title(self) -> str:
        return f"A {self.model.method} model from {counted(self.summary['traces'], 'labelled trace')}"

    def headlines(self) -> list[Headline]:
        summary, sound = self.summary, self.model.sound
        recalls = sorted(summary["recall"].items(), key=lambda each: each[0] == sound)
        lines = [SYNTHETIC_MODEL] * self.model.synthetic
        lines.append(
            Headline(
                "Recall",
                f"On held-out traces it found {listed(f'{share:.0%} of {name}' for name, share in recalls)}.",
            )
        )
        if sound is not None:
            defects = self.points.filter(pl.col("label") != sound)
            missed = (defects["class"] == sound).sum()
            lines.append(
                Headline(
                    "Missed defects",
                    f"{missed:,} of {counted(defects.height, 'defect')} passed for {sound}.",
                    "bad" if missed > 0.05 * defects.height else "plain",
                )
            )
        else:
            text = (
                "No class is known to be harmless, so missed defects are not counted. Name one with --sound."
            )
            lines.append(Headline("Missed defects", text, "caution"))
        off = f"Its confidence is {100 * summary['calibration_error']:.1f} points from the truth, on average."
        lines += [
            Headline("Overall", f"Balanced accuracy is {summary['balanced_accuracy']:.1%}. {off}"),
            self._validation(),
        ]
        if summary["left_out"]:
            lines.append(
                Headline(
                    "Left out",
                    f"{counted(summary['left_out'], 'dead or repeated trace')} took no part.",
                    "caution",
                )
            )
        return lines

    def report(self) -> str:
        return self._page(
            "training.html", result=self, confusion=self._confusion(), calibration=self._calibration()
        )

    def _validation(self) -> Headline:
        if self.summary["validation"] == "random":
            why = "Each class lies in one group" if self.summary["split_at_random"] else "There are no groups"
            remedy = (
                "Give each trace's slab, ring or pour in a group column, with every class in two or more."
            )
            return Headline(
                "Validation",
                f"{why}, so the split is random and these scores are optimistic. {remedy}",
                "caution",
            )
        if mixed := self.summary["split_at_random"]:
            return Headline(
                "Validation",
                f"Too few groups hold {listed(mixed)}. Those traces were split at random, so their scores "
                "are optimistic.",
                "caution",
            )
        return Headline(
            "Validation",
            f"Whole groups were held out, in {self.folds.height} folds, as for concrete that it has never "
            "seen.",
        )

    def _confusion(self) -> Spec:
        rows = self.confusion.with_columns(share=pl.col("traces") / pl.col("traces").sum().over("label"))
        axes = {
            name: {"field": field, "type": "nominal", "title": title, "axis": {"labelAngle": 0}}
            for name, field, title in (("x", "class", "Called"), ("y", "label", "Label"))
        }
        shade = {
            "field": "share",
            "type": "quantitative",
            "scale": {"domain": [0, 1], "range": ["#f4f7fa", BLUE]},
            "legend": None,
        }
        ink = {"condition": {"test": "datum.share > 0.55", "value": "white"}, "value": INK}
        return {
            **canvas(rows, height=max(240, 24 * len(self.model.classes))),
            "encoding": axes,
            "layer": [
                {"mark": "rect", "encoding": {"color": shade}},
                {
                    "mark": {"type": "text", "fontSize": 14},
                    "encoding": {"text": {"field": "traces"}, "color": ink},
                },
            ],
        }

    def _calibration(self) -> Spec:
        x, y = (
            quantity(field, title, domain=[0, 1]) | {"axis": {"format": "%", "tickCount": 5}}
            for field, title in (("confidence", "Confidence"), ("right", "Called rightly"))
        )
        diagonal = {
            "data": {"values": [{"confidence": end, "right": end} for end in (0, 1)]},
            "mark": {"type": "line", "color": MUTED, "strokeDash": [5, 4], "strokeWidth": 1},
        }
        size = {"field": "traces", "type": "quantitative", "scale": {"range": [25, 400]}, "legend": None}
        dots = {
            "mark": {"type": "circle", "color": BLUE},
            "encoding": {"size": size, "tooltip": tooltip(self.calibration)},
        }
        return {
            **canvas(self.calibration, height=240),
            "encoding": {"x": x, "y": y},
            "layer": [diagonal, dots],
        }

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"model.safetensors": self.model.to_bytes()}

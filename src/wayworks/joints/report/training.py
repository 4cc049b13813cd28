"""The findings and the page of `train`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import quantity, tooltip
from wayworks.common.report.theme import BLUE, MUTED
from wayworks.joints.report import result_page
from wayworks.joints.report.survey import SYNTHETIC_MODEL

if TYPE_CHECKING:
    from wayworks.joints.results import Training

_ON_PALE = "#1c2733"  # the matrix's cells are pale in a dark scheme too


def title(result: Training) -> str:
    return f"A {result.model.method} model from {counted(result.summary['traces'], 'labelled trace')}"


def headlines(result: Training) -> list[Headline]:
    summary, sound = result.summary, result.model.sound
    recalls = sorted(summary["recall"].items(), key=lambda each: each[0] == sound)
    lines = [SYNTHETIC_MODEL] * result.model.synthetic
    lines.append(
        Headline(
            "Recall",
            f"On held-out traces it found {listed(f'{share:.0%} of {name}' for name, share in recalls)}.",
        )
    )
    if sound is not None:
        defects = result.points.filter(pl.col("label") != sound)
        missed = (defects["class"] == sound).sum()
        lines.append(
            Headline(
                "Missed defects",
                f"{missed:,} of {counted(defects.height, 'defect')} passed for {sound}.",
                "bad" if missed > 0.05 * defects.height else "plain",
            )
        )
    else:
        text = "No class is known to be harmless, so missed defects are not counted. Name one with --sound."
        lines.append(Headline("Missed defects", text, "caution"))
    off = f"Its confidence is {100 * summary['calibration_error']:.1f} points from the truth, on average."
    lines += [
        Headline("Overall", f"Balanced accuracy is {summary['balanced_accuracy']:.1%}. {off}"),
        _validation(result),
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


def page(result: Training) -> str:
    return result_page(
        result, "training.html", result=result, confusion=_confusion(result), calibration=_calibration(result)
    )


def _validation(result: Training) -> Headline:
    if result.summary["validation"] == "random":
        why = "Each class lies in one group" if result.summary["split_at_random"] else "There are no groups"
        remedy = "Give each trace's slab, ring or pour in a group column, with every class in two or more."
        return Headline(
            "Validation",
            f"{why}, so the split is random and these scores are optimistic. {remedy}",
            "caution",
        )
    if mixed := result.summary["split_at_random"]:
        return Headline(
            "Validation",
            f"Too few groups hold {listed(mixed)}. Those traces were split at random, so their scores "
            "are optimistic.",
            "caution",
        )
    return Headline(
        "Validation",
        f"Whole groups were held out, in {result.folds.height} folds, as for concrete that it has never "
        "seen.",
    )


def _confusion(result: Training) -> Spec:
    rows = result.confusion.with_columns(share=pl.col("traces") / pl.col("traces").sum().over("label"))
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
    ink = {"condition": {"test": "datum.share > 0.55", "value": "white"}, "value": _ON_PALE}
    return {
        **canvas(rows, height=max(240, 24 * len(result.model.classes))),
        "encoding": axes,
        "layer": [
            {"mark": "rect", "encoding": {"color": shade}},
            {
                "mark": {"type": "text", "fontSize": 14},
                "encoding": {"text": {"field": "traces"}, "color": ink},
            },
        ],
    }


def _calibration(result: Training) -> Spec:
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
        "encoding": {"size": size, "tooltip": tooltip(result.calibration)},
    }
    return {
        **canvas(result.calibration, height=240),
        "encoding": {"x": x, "y": y},
        "layer": [diagonal, dots],
    }

"""The findings and the page of `classify`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.common.report.plots import coloured
from wayworks.common.report.theme import INK
from wayworks.joints.report import charts
from wayworks.joints.report.maps import Look
from wayworks.joints.report.survey import (
    SYNTHETIC,
    SYNTHETIC_MODEL,
    closing_headlines,
    survey_page,
    thickness_headlines,
)

if TYPE_CHECKING:
    from wayworks.joints.results import Classification


def title(result: Classification) -> str:
    return f"Classes of {counted(result.points.height, 'point')}"


def headlines(result: Classification) -> list[Headline]:
    summary, sound = result.summary, result.summary["sound"]
    found = {name: count for name, count in summary["classes"].items() if count and name != sound}
    shares = listed(
        f"{count:,} {name if name[0].isalpha() else f'of class {name}'}" for name, count in found.items()
    )
    if sound is None:
        first = Headline("Classes", f"{shares or 'None'}.")
    elif found:
        first = Headline(
            "Defects",
            f"{sum(found.values()):,} of {counted(summary['points'], 'point')} show a defect: {shares}.",
            "bad",
        )
    elif summary["classes"][sound]:
        first = Headline(
            "Defects", f"No defect among {counted(summary['classes'][sound], 'classed point')}.", "good"
        )
    else:
        first = Headline("Defects", "Every trace is dead, so nothing is known.", "bad")
    lines = [SYNTHETIC_MODEL] if summary["synthetic_model"] else [SYNTHETIC] * summary["synthetic"]
    if 4 * summary["flagged"]["unlike training"] > summary["points"]:
        lines.append(
            Headline(
                "Wrong model?",
                "Many traces are unlike any that the model learned from, so do not trust their classes. "
                "Check the rate and channel, or train on cores from this site.",
                "bad",
            )
        )
    lines += [
        first,
        Headline("Doubt", f"Doubtful: {counted(summary['doubtful'], 'point')}."),
        *thickness_headlines(result),
        *closing_headlines(result),
    ]
    if known := summary["against_labels"]:
        lines.append(
            Headline(
                "Your labels",
                f"{known['accuracy']:.1%} of {counted(known['points'], 'labelled point')} agree with the "
                "model. Any that it trained on flatter this.",
            )
        )
    return lines


def page(result: Classification) -> str:
    colours = charts.class_colours(list(result.summary["classes"]), result.summary["sound"])
    colours |= {charts.NO_CLASS: INK} if result.summary["flagged"]["dead"] else {}
    called = pl.col("class").fill_null(charts.NO_CLASS)
    sure = pl.format(", {}% sure", (100 * pl.col("confidence")).floor().cast(pl.Int32))
    caption = pl.concat_str(
        "id", pl.lit(": "), called, sure, pl.lit("; ") + pl.col("flags"), ignore_nulls=True
    )
    points = result.points.with_row_index("row").with_columns(
        called,
        pl.col("confidence").round(3),
        caption=caption,
        notable="doubtful",
        is_sound=called.eq_missing(result.summary["sound"]),
    )
    points = points.sort(
        ~pl.col("core"),
        called.eq_missing(result.summary["sound"]) & ~pl.col("doubtful"),
        "confidence",
        "row",
    )
    return survey_page(
        result,
        points,
        Look(coloured("class", colours), ("class", "confidence")),
        kind="classification",
        notable="Doubtful traces",
        columns={"class": "Class", "confidence": ("Confidence", ".1%"), "reason": "Why"},
    )

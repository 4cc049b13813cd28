"""The findings and the page of `synthesise`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.joints.report import charts, result_page
from wayworks.joints.report.survey import MOST_WAVES, SYNTHETIC

if TYPE_CHECKING:
    from wayworks.joints.results import Synthesis


def title(result: Synthesis) -> str:
    return counted(len(result.survey), "simulated trace")


def headlines(result: Synthesis) -> list[Headline]:
    counts = result.points.group_by("label", maintain_order=True).len().rows()
    return [
        SYNTHETIC,
        Headline("Classes", f"{listed(f'{count:,} {name}' for name, count in counts)}, in traces.npz."),
    ]


def page(result: Synthesis) -> str:
    colours = charts.class_colours(result.points["label"].unique().sort().to_list(), None)
    rows = result.points.head(MOST_WAVES).rows()
    return result_page(
        result,
        "synthesis.html",
        waves=[
            (f"{name}: {label}", charts.waveform(result.survey, row, colours[label]))
            for row, (name, label, _) in enumerate(rows)
        ],
    )

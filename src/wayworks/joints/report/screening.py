"""The findings and the page of `screen`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.common.report.theme import RED
from wayworks.joints.physics.signs import ECHOES_HIGH, LATE, RINGS_LOW, UNUSUAL
from wayworks.joints.report.maps import Look, shades
from wayworks.joints.report.survey import SYNTHETIC, closing_headlines, survey_page, thickness_headlines

if TYPE_CHECKING:
    from wayworks.joints.results import Screening

_MEANINGS = {
    RINGS_LOW: "ringing low, as over a shallow flaw",
    ECHOES_HIGH: "echoing high, as over a deep flaw",
    LATE: "late and weak, as across a joint",
}


def title(result: Screening) -> str:
    return f"Screening of {counted(result.points.height, 'point')}"


def headlines(result: Screening) -> list[Headline]:
    unusual = result.points.filter(pl.col("score") >= UNUSUAL)["sign"]
    signs = [
        f"{count:,} {meaning}" for sign, meaning in _MEANINGS.items() if (count := (unusual == sign).sum())
    ]
    text = f"{len(unusual):,} of {counted(result.points.height, 'point')} stand out from the rest"
    text += f": {'; '.join(signs)}." if signs else ". That is no proof that the rest are sound."
    lines = [
        *[SYNTHETIC] * result.summary["synthetic"],
        Headline("Unusual", text, "bad" if signs else "plain"),
    ]
    if unlike := result.summary["unlike_groups"]:
        text = (
            f"Unlike the other groups as a whole: {listed(unlike)}. Unless the concrete or its thickness "
            "differs there, core it: a defect throughout a group does not stand out within it."
        )
        lines.append(Headline("Groups", text, "caution"))
    return [*lines, *thickness_headlines(result), *closing_headlines(result)]


def page(result: Screening) -> str:
    score = pl.col("score")
    caption = pl.concat_str(
        "id",
        pl.format(": score {}", score.round(1)),
        pl.lit(", ") + pl.col("sign"),
        pl.lit("; ") + pl.col("flags"),
        ignore_nulls=True,
    )
    points = result.points.with_row_index("row").with_columns(
        caption=caption, notable=score >= UNUSUAL, is_sound=score <= score.median().over("group")
    )
    colour = shades("score", "Score", [1, UNUSUAL, 2 * UNUSUAL], ["#dce8f1", "#f2c078", RED])
    return survey_page(
        result,
        points.sort(~pl.col("core"), "rank", nulls_last=True),
        Look(colour, ("score", "sign")),
        kind="screening",
        notable="The most unusual traces",
        columns={"region": "Region", "score": ("Score", ".1f"), "sign": "Sign"},
    )

"""The result of `screen`."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.common.report.theme import RED
from wayworks.joints.report.maps import Look, shades
from wayworks.joints.report.survey import SYNTHETIC, Surveyed
from wayworks.joints.workflow.screening import ECHOES_HIGH, LATE, RINGS_LOW, UNUSUAL

_MEANINGS = {
    RINGS_LOW: "ringing low, as over a shallow flaw",
    ECHOES_HIGH: "echoing high, as over a deep flaw",
    LATE: "late and weak, as across a joint",
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Screening(Surveyed):
    """The `points` ranked by their signs of a defect, their `regions`, and the `cores` to take."""

    def title(self) -> str:
        return f"Screening of {counted(self.points.height, 'point')}"

    def headlines(self) -> list[Headline]:
        unusual = self.points.filter(pl.col("score") >= UNUSUAL)["sign"]
        signs = [
            f"{count:,} {meaning}"
            for sign, meaning in _MEANINGS.items()
            if (count := (unusual == sign).sum())
        ]
        text = f"{len(unusual):,} of {counted(self.points.height, 'point')} stand out from the rest"
        text += f": {'; '.join(signs)}." if signs else ". That is no proof that the rest are sound."
        lines = [
            *[SYNTHETIC] * self.summary["synthetic"],
            Headline("Unusual", text, "bad" if signs else "plain"),
        ]
        if unlike := self.summary["unlike_groups"]:
            text = (
                f"Unlike the other groups as a whole: {listed(unlike)}. Unless the concrete or its thickness "
                "differs there, core it: a defect throughout a group does not stand out within it."
            )
            lines.append(Headline("Groups", text, "caution"))
        return [*lines, *self._thickness_headlines(), *self._common_headlines()]

    def report(self) -> str:
        score = pl.col("score")
        caption = pl.concat_str(
            "id",
            pl.format(": score {}", score.round(1)),
            pl.lit(", ") + pl.col("sign"),
            pl.lit("; ") + pl.col("flags"),
            ignore_nulls=True,
        )
        points = self.points.with_row_index("row").with_columns(
            caption=caption, notable=score >= UNUSUAL, is_sound=score <= score.median().over("group")
        )
        colour = shades("score", "Score", [1, UNUSUAL, 2 * UNUSUAL], ["#dce8f1", "#f2c078", RED])
        return self._survey_page(
            points.sort(~pl.col("core"), "rank", nulls_last=True),
            Look(colour, ("score", "sign")),
            kind="screening",
            notable="The most unusual traces",
            columns={"region": "Region", "score": ("Score", ".1f"), "sign": "Sign"},
        )

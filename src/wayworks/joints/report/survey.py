"""The results of `classify`, `screen` and `synthesise`."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, Reported
from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import coloured, quantity, tooltip
from wayworks.common.report.theme import INK, RED
from wayworks.joints.readers.arrays import npz_bytes
from wayworks.joints.report import charts
from wayworks.joints.traces import Survey
from wayworks.joints.workflow.screening import UNUSUAL
from wayworks.joints.workflow.surveying import SurveyResult

SYNTHETIC = Headline(
    "Synthetic",
    "These traces are simulated, so they show nothing about accuracy on real concrete.",
    "caution",
)
SYNTHETIC_MODEL = Headline(
    "Synthetic", "The model learned from simulated traces. Never judge a real lining with it.", "caution"
)

_MOST_WAVES, _MOST_LISTED = 9, 40


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Surveyed(SurveyResult, Reported):
    TABLES = ("points", "cores")

    def _common_headlines(self) -> list[Headline]:
        flags = [f"{count:,} {name}" for name, count in self.summary["flagged"].items() if count]
        again = " Strike dead and clipped points again." * any(
            self.summary["flagged"][name] for name in ("dead", "clipped")
        )
        cores = f"Core {counted(self.cores.height, 'point')} next: {listed(self.cores['id'], 5)}."
        return [
            Headline("Cores", cores if self.cores.height else "No point is listed for a core."),
            Headline("Traces", f"Flagged: {listed(flags)}.{again}", "caution")
            if flags
            else Headline("Traces", "No trace is flagged."),
        ]

    def _survey_page(self, points: pl.DataFrame, look: Spec, shown: list[str], **context: Any) -> str:
        """`points` have their `row`, a `caption`, and whether they are `notable`. The most telling lead."""
        maps, partial = charts.point_maps(points, look, shown)
        flagged, notable = points.filter(pl.col("flags").is_not_null()), points.filter("notable")
        waves = {
            name: [
                (row["caption"], charts.waveform(self.survey, row["row"]))
                for row in rows.head(_MOST_WAVES).iter_rows(named=True)
            ]
            for name, rows in {"notable": notable, "flagged": flagged}.items()
        }
        return self._page(
            "survey.html",
            maps=maps,
            partial=partial,
            cores=self.cores.head(_MOST_LISTED),
            where={
                name: heading
                for name, heading in {"group": "Group", "x": ("x", ",.10g"), "y": ("y", ",.10g")}.items()
                if self.cores[name].count()
            },
            waves=waves,
            counts={"notable": notable.height, "flagged": flagged.height, "cores": self.cores.height},
            **context,
        )


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Classification(_Surveyed):
    """Each of the `points` with its class and probabilities, and the `cores` to take next."""

    def title(self) -> str:
        return f"Classes of {counted(self.points.height, 'point')}"

    def headlines(self) -> list[Headline]:
        summary, sound = self.summary, self.summary["sound"]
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
            *self._common_headlines(),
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

    def report(self) -> str:
        colours = charts.class_colours(list(self.summary["classes"]), self.summary["sound"])
        colours |= {charts.NO_CLASS: INK} if self.summary["flagged"]["dead"] else {}
        called = pl.col("class").fill_null(charts.NO_CLASS)
        sure = pl.format(", {}% sure", (100 * pl.col("confidence")).floor().cast(pl.Int32))
        caption = pl.concat_str(
            "id", pl.lit(": "), called, sure, pl.lit("; ") + pl.col("flags"), ignore_nulls=True
        )
        points = self.points.with_row_index("row").with_columns(
            called, pl.col("confidence").round(3), caption=caption, notable="doubtful"
        )
        points = points.sort(
            ~pl.col("core"),
            called.eq_missing(self.summary["sound"]) & ~pl.col("doubtful"),
            "confidence",
            "row",
        )
        return self._survey_page(
            points,
            {"color": coloured("class", colours)},
            ["class", "confidence"],
            kind="classification",
            notable="Doubtful traces",
            columns={"class": "Class", "confidence": ("Confidence", ".1%"), "reason": "Why"},
            scatter=None,
        )


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Screening(_Surveyed):
    """The `points` ranked by how unusual they are, and the `cores` to take first."""

    def title(self) -> str:
        return f"Screening of {counted(self.points.height, 'point')}"

    def headlines(self) -> list[Headline]:
        unusual = self.points.filter(pl.col("score") >= UNUSUAL)
        weak = unusual.filter(pl.col("arrival_sd") > 0, pl.col("energy_sd") < 0).height
        text = f"{unusual.height:,} of {counted(self.points.height, 'point')} stand out from the rest"
        text += f", and {weak:,} of those are late and weak, as across a joint." if unusual.height else "."
        return [
            *[SYNTHETIC] * self.summary["synthetic"],
            Headline("Unusual", text, "bad" if unusual.height else "plain"),
            *self._common_headlines(),
        ]

    def report(self) -> str:
        caption = pl.concat_str(
            "id",
            pl.format(": score {}", pl.col("score").round(1)),
            pl.lit("; ") + pl.col("flags"),
            ignore_nulls=True,
        )
        points = self.points.with_row_index("row").with_columns(
            caption=caption, notable=pl.col("score") >= UNUSUAL
        )
        points = points.sort(~pl.col("core"), "rank", nulls_last=True)
        shade = {
            "color": quantity(
                "score",
                "Score",
                domain=[0, UNUSUAL, 2 * UNUSUAL],
                range=["#dce8f1", "#f2c078", RED],
                clamp=True,
                interpolate="rgb",
            )
            | {"legend": {"title": "Score"}}
        }
        del shade["color"]["axis"]
        rows = points.select("id", "score", "arrival_us", "energy_db").head(3000)
        axes = {
            "x": quantity("arrival_us", "Arrival, µs", zero=False),
            "y": quantity("energy_db", "Energy, dB from the median"),
        }
        scatter = {
            **canvas(rows, height=280),
            "mark": {"type": "circle", "size": 50, "opacity": 1, "stroke": INK, "strokeWidth": 0.3},
            "encoding": axes | shade | {"tooltip": tooltip(rows)},
        }
        columns = {
            "score": ("Score", ".1f"),
            "arrival_us": ("Arrival, µs", ",.0f"),
            "energy_db": ("Energy, dB", "+.1f"),
        }
        return self._survey_page(
            points,
            shade,
            ["score"],
            kind="screening",
            notable="The most unusual traces",
            columns=columns,
            scatter=scatter,
        )


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Synthesis(Reported):
    """A simulated `survey`, which the other verbs take as their traces. Saving it writes `traces.npz`."""

    TABLES = ("points",)
    FILES = ("traces.npz",)

    survey: Survey

    @property
    def points(self) -> pl.DataFrame:
        return self.survey.points.select("id", "label", "group")

    def title(self) -> str:
        return counted(len(self.survey), "simulated trace")

    def headlines(self) -> list[Headline]:
        counts = self.points.group_by("label", maintain_order=True).len().rows()
        return [
            SYNTHETIC,
            Headline("Classes", f"{listed(f'{count:,} {name}' for name, count in counts)}, in traces.npz."),
        ]

    def report(self) -> str:
        colours = charts.class_colours(self.points["label"].unique().sort().to_list(), None)
        rows = self.points.head(_MOST_WAVES).rows()
        return self._page(
            "synthesis.html",
            waves=[
                (f"{name}: {label}", charts.waveform(self.survey, row, colours[label]))
                for row, (name, label, _) in enumerate(rows)
            ],
        )

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"traces.npz": npz_bytes(self.survey)}

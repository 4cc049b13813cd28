"""The result of `simulate` and of `certify`."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, Reported
from wayworks.common.report.plots import histogram
from wayworks.fleet.report import charts
from wayworks.fleet.report.replay import replay
from wayworks.fleet.workflow.simulating import SimulationResult

_MOST_ROWS = 12


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Simulation(SimulationResult, Reported):
    """The first run's `states`, the figures of all the `runs`, each signal's `errors`, and the verdict."""

    TABLES = ("states", "runs", "errors")

    def title(self) -> str:
        summary = self.summary
        network = f" ({summary['network']})" if summary["network"] else ""
        return (
            f"{counted(summary['followers'], 'follower')} under {summary['controller']}{network}, in "
            f"{counted(summary['runs'], 'run')}"
        )

    def headlines(self) -> list[Headline]:
        summary, lines = self.summary, []
        if summary["controller"] == "lqr" and self.mission.scenario.controller.gains:
            text = "This is lqr, and not the scenario's own gains. For those, add --controller gains."
            lines.append(Headline("Controller", text, "caution"))
        if summary["diverged"]:
            text = (
                f"{summary['diverged']:,} of {counted(summary['runs'], 'run')} diverged, the first after "
                f"{self.runs['diverged_s'].min()} s. Change the gains, shorten step_s or the delay, or raise "
                "input_bound."
            )
            lines.append(Headline("Diverged", text, "bad"))
        if summary["diverged"] < summary["runs"]:
            lines += [
                self._consensus(),
                Headline(
                    "Error",
                    f"The RMS position error is {summary['rms_error']:.3g}, and the MSE of all states "
                    f"{summary['mse']:.3g}.",
                ),
            ]
            lines += [
                Headline(
                    "Effort",
                    f"∫u² is {summary['effort']:,.4g}, and the peak input {summary['peak_input']:.3g}.",
                ),
                *self._separation(),
            ]
            if summary["controller"] == "event":
                lines.append(Headline("Messages", f"{summary['messages_saved']:.0%} of messages are saved."))
        return [*lines, self._verdict()]

    def report(self) -> str:
        mission = self.mission
        first = charts.shown_span(self.mission, self.states, self.runs["state_consensus_s"][0])
        worst = (
            self.errors.drop_nulls().pivot("state", index="agent", values="mse")
            if self.errors["mse"].count()
            else None
        )
        return self._page(
            "simulation.html",
            signals=charts.signal_charts(mission, first),
            sampled=mission.links.followers > charts.MOST_LINES,
            modes=charts.mode_chart(first, len(mission.links.graphs)),
            replay=replay(mission, first),
            spread=self.summary["settled"]
            and histogram(self.runs["consensus_s"], "Consensus time, s", "Runs", bins=15),
            runs=self.runs.head(_MOST_ROWS),
            errors=None
            if worst is None
            else worst.top_k(_MOST_ROWS, by=pl.sum_horizontal(pl.exclude("agent"))).sort("agent"),
            summary=self.summary,
        )

    def _consensus(self) -> Headline:
        summary, tolerance = self.summary, self.mission.scenario.tolerance
        if summary["settled"] < summary["runs"]:
            return Headline(
                "Consensus",
                f"Positions end within {tolerance:g} in {summary['settled']:,} of "
                f"{counted(summary['runs'], 'run')}.",
                "bad",
            )
        whole = (
            "does not settle"
            if summary["state_consensus_s"] is None
            else f"takes {summary['state_consensus_s']:.3g} s"
        )
        spread = f"from {summary['consensus_first_s']:.3g} to {summary['consensus_last_s']:.3g} s"
        return Headline(
            "Consensus",
            f"Positions agree in every run, in a median of {summary['consensus_s']:.3g} s, {spread}. The "
            f"full state {whole}.",
            "good",
        )

    def _separation(self) -> list[Headline]:
        least, wanted = self.summary["least_separation"], self.mission.separation
        if least is None:
            return []
        text = f"The least distance between vehicles is {least:.2f}"
        if wanted is None:
            return [Headline("Separation", f"{text}. No filter keeps them apart.")]
        unsafe = self.summary["unsafe_steps"]
        text += (
            f" m, against {wanted.distance_m:g} m."
            + f" The filter could not obey all its rules in {counted(unsafe, 'vehicle-step')}." * bool(unsafe)
        )
        return [
            Headline(
                "Separation", text, "bad" if least < wanted.distance_m else "caution" if unsafe else "good"
            )
        ]

    def _verdict(self) -> Headline:
        summary = self.summary
        if summary["certified"] and summary["settled"] < summary["runs"]:
            return Headline(
                "Verdict",
                "Certified stable in mean square, but the formation is not held to the tolerance. It may "
                "need longer, or be kept off by disturbances, gaps in the links, or places that cannot be "
                "held.",
                "caution",
            )
        if summary["certified"]:
            return Headline("Verdict", "Certified: the loop is stable in mean square.", "good")
        linear = " The linear loop alone is proven stable." * (summary["linear_loop"] == "stable")
        evidence = (
            f"{summary['settled']:,} of {counted(summary['runs'], 'run')} settled, and "
            f"{summary['diverged']:,} diverged."
        )
        is_bad = summary["linear_loop"] == "unstable" or summary["diverged"]
        return Headline(
            "Verdict",
            f"Not certified: {listed(summary['reasons'])}.{linear} In simulation, {evidence}",
            "bad" if is_bad else "caution",
        )

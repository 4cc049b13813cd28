"""The result of `simulate` and of `certify`."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.errors import counted
from wayworks.common.report import Headline, Reported
from wayworks.common.report.plots import histogram
from wayworks.fleet.report import charts, findings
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
        summary = self.summary
        lines = [findings.verdict(self.mission, summary), *findings.margins(summary)]
        lines += [Headline("Scenario", each, "caution") for each in summary["findings"]]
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
                self._formation(),
                Headline(
                    "Error",
                    f"Past forming up, the peak error is {summary['peak_error']:.3g} m, against "
                    f"{self.mission.requirements.peak_error:g} m. The RMS error is "
                    f"{summary['rms_error']:.3g} m, and the MSE of all states {summary['mse']:.3g}.",
                    "bad" if "peak_error" in summary["faults"] else "good",
                ),
            ]
            lines += [
                Headline(
                    "Effort",
                    f"∫u² is {summary['effort']:,.4g}, and the peak input {summary['peak_input']:.3g}.",
                ),
                *self._separation(),
                *self._safeguards(),
            ]
            if summary["controller"] == "event":
                lines.append(Headline("Messages", f"{summary['messages_saved']:.0%} of messages are saved."))
        return [*lines, *findings.string(summary), findings.proof(summary)]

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
            requirements=findings.requirements_table(mission, self.summary),
            worst=charts.error_chart(mission, self.worst_errors),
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

    def _formation(self) -> Headline:
        summary, tolerance = self.summary, self.mission.scenario.tolerance
        if "in_formation" in summary["faults"]:
            text = (
                f"The formation is not held: in the worst run, some follower is over {tolerance:g} m from "
                f"its place for {1 - summary['in_formation']:.0%} of the time that counts."
            )
            return Headline("Formation", text, "bad")
        held = (
            f"The formation is held within {tolerance:g} m for {summary['in_formation']:.0%} of the "
            "time that counts, in the worst run."
        )
        if summary["settled"] < summary["runs"]:
            text = f"{held} It ends so in {summary['settled']:,} of {counted(summary['runs'], 'run')}."
            return Headline("Formation", text, "caution")
        spread = f"from {summary['consensus_first_s']:.3g} to {summary['consensus_last_s']:.3g} s"
        agree = f" Positions agree in every run, in a median of {summary['consensus_s']:.3g} s, {spread}."
        return Headline("Formation", held + agree * (summary["consensus_last_s"] > 0), "good")

    def _separation(self) -> list[Headline]:
        least, wanted = self.summary["least_separation"], self.mission.requirements.least_separation
        if least is None:
            return []
        text = f"The least distance between vehicles is {least:.2f} m"
        if not wanted:
            return [Headline("Separation", f"{text}. They share a place, so that is not judged.")]
        is_breached = "separation" in self.summary["faults"]
        text += f", against {wanted:.3g} m."
        if self.mission.separation is None:
            text += " That is a collision." * is_breached + " No filter keeps them apart: see [separation]."
        return [Headline("Separation", text, "bad" if is_breached else "good")]

    def _safeguards(self) -> list[Headline]:
        summary, lines = self.summary, []
        if "fence" in summary["faults"]:
            text = f"A vehicle goes {-summary['least_clearance']:.3g} m past the floor, fence or obstacles."
            unfiltered = " The leader's own path is not filtered." * (
                not self.mission.scenario.leader.virtual
            )
            lines.append(Headline("Fence", text + unfiltered, "bad"))
        if count := summary["unsafe_steps"]:
            text = f"The filter could not obey all its rules in {counted(count, 'vehicle-step')}."
            lines.append(Headline("Filter", text, "caution"))
        if count := summary["lost_steps"]:
            text = f"Followers lost the link, and held their position, for {counted(count, 'vehicle-step')}."
            lines.append(Headline("Links", text, "caution"))
        return lines

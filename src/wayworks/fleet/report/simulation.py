"""The findings and the page of `simulate` and `certify`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted
from wayworks.common.report import Headline
from wayworks.common.report.plots import histogram
from wayworks.fleet.report import charts, findings, result_page
from wayworks.fleet.report.replay import replay

if TYPE_CHECKING:
    from wayworks.fleet.results import Simulation

_MOST_ROWS = 12


def title(result: Simulation) -> str:
    summary = result.summary
    network = f" ({summary['network']})" if summary["network"] else ""
    return (
        f"{counted(summary['followers'], 'follower')} under {summary['controller']}{network}, in "
        f"{counted(summary['runs'], 'run')}"
    )


def headlines(result: Simulation) -> list[Headline]:
    summary = result.summary
    lines = [findings.verdict(result.mission, summary), *findings.margins(summary)]
    lines += findings.on_scenario(summary)
    if summary["controller"] == "lqr" and result.mission.scenario.controller.gains:
        text = "This is lqr, and not the scenario's own gains. For those, add --controller gains."
        lines.append(Headline("Controller", text, "caution"))
    if summary["diverged"]:
        text = (
            f"{summary['diverged']:,} of {counted(summary['runs'], 'run')} diverged, the first after "
            f"{result.runs['diverged_s'].min()} s. Change the gains, shorten step_s or the delay, or raise "
            "input_bound."
        )
        lines.append(Headline("Diverged", text, "bad"))
    if summary["diverged"] < summary["runs"]:
        lines += [
            _formation(result),
            Headline(
                "Error",
                f"Past forming up, the peak error is {summary['peak_error']:.3g} m, against "
                f"{result.mission.requirements.peak_error:g} m. The RMS error is "
                f"{summary['rms_error']:.3g} m, and the MSE of all states {summary['mse']:.3g}.",
                "bad" if "peak_error" in summary["faults"] else "good",
            ),
        ]
        lines += [
            Headline(
                "Effort",
                f"∫u² is {summary['effort']:,.4g}, and the peak input {summary['peak_input']:.3g}.",
            ),
            *_separation(result),
            *_safeguards(result),
        ]
        if summary["controller"] == "event":
            lines.append(Headline("Messages", f"{summary['messages_saved']:.0%} of messages are saved."))
    return [*lines, *findings.string(summary), findings.proof(summary)]


def page(result: Simulation) -> str:
    mission = result.mission
    first = charts.shown_span(result.mission, result.states, result.runs["state_consensus_s"][0])
    worst = (
        result.errors.drop_nulls().pivot("state", index="agent", values="mse")
        if result.errors["mse"].count()
        else None
    )
    return result_page(
        result,
        "simulation.html",
        requirements=findings.requirements_table(mission, result.summary),
        worst=charts.error_chart(mission, result.worst_errors),
        signals=charts.signal_charts(mission, first),
        sampled=mission.links.followers > charts.MOST_LINES,
        modes=charts.mode_chart(first, len(mission.links.graphs)),
        replay=replay(mission, first),
        spread=result.summary["settled"]
        and histogram(result.runs["consensus_s"], "Consensus time, s", "Runs", bins=15),
        runs=result.runs.head(_MOST_ROWS),
        errors=None
        if worst is None
        else worst.top_k(_MOST_ROWS, by=pl.sum_horizontal(pl.exclude("agent"))).sort("agent"),
        summary=result.summary,
    )


def _formation(result: Simulation) -> Headline:
    summary, tolerance = result.summary, result.mission.scenario.tolerance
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


def _separation(result: Simulation) -> list[Headline]:
    least, wanted = result.summary["least_separation"], result.mission.requirements.least_separation
    if least is None:
        return []
    text = f"The least distance between vehicles is {least:.2f} m"
    if not wanted:
        return [Headline("Separation", f"{text}. They share a place, so that is not judged.")]
    is_breached = "separation" in result.summary["faults"]
    text += f", against {wanted:.3g} m."
    if result.mission.separation is None:
        text += " That is a collision." * is_breached + " No filter keeps them apart: see [separation]."
    return [Headline("Separation", text, "bad" if is_breached else "good")]


def _safeguards(result: Simulation) -> list[Headline]:
    summary, lines = result.summary, []
    if "fence" in summary["faults"]:
        text = f"A vehicle goes {-summary['least_clearance']:.3g} m past the floor, fence or obstacles."
        unfiltered = " The leader's own path is not filtered." * (not result.mission.scenario.leader.virtual)
        lines.append(Headline("Fence", text + unfiltered, "bad"))
    if count := summary["unsafe_steps"]:
        text = f"The filter could not obey all its rules in {counted(count, 'vehicle-step')}."
        lines.append(Headline("Filter", text, "caution"))
    if count := summary["lost_steps"]:
        text = f"Followers lost the link, and held their position, for {counted(count, 'vehicle-step')}."
        lines.append(Headline("Links", text, "caution"))
    return lines

"""A simulation's verdict, margins and proof in words."""

import math
from collections.abc import Mapping
from typing import Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.fleet.model import Mission

Summary = Mapping[str, Any]


def _percent(share: float) -> str:
    """Rounded down, so that a bound is never overstated."""
    return f"{math.floor(10_000 * share + 1e-6) / 100:g}%"


def verdict(mission: Mission, summary: Summary) -> Headline:
    """The verdict, with its confidence or its reasons."""
    required, runs = mission.requirements, counted(summary["runs"], "run")
    if summary["verdict"] == "fails":
        return Headline("Verdict", f"Fails: {listed(summary['reasons'])}.", "bad")
    if not mission.is_random:
        return Headline("Verdict", "Passes: it meets every requirement, and nothing in it is random.", "good")
    shown = (
        f"{summary['met']:,} of {runs} meet every requirement. With {_percent(required.confidence)} "
        f"confidence, at least {_percent(summary['reliability'][0])} of such flights do"
    )
    if summary["verdict"] == "passes":
        return Headline("Verdict", f"Passes: {shown}.", "good")
    more = required.runs_needed if summary["met"] == summary["runs"] else 4 * max(summary["runs"], 25)
    why = f" Those that fall short: {listed(summary['reasons'])}." if summary["reasons"] else ""
    return Headline(
        "Verdict",
        f"Undecided: {shown}, and {_percent(required.reliability)} must.{why} "
        f"Try --runs {min(more, 10_000)}.",
        "caution",
    )


def on_scenario(summary: Summary) -> list[Headline]:
    """What the scenario asks that is not flown as written, and how its files were read."""
    return [Headline("Scenario", each, "caution") for each in summary["findings"]]


def margins(summary: Summary) -> list[Headline]:
    """The most delay and loss that the flight bears, if they were sought."""
    if not (found := summary["margins"]):
        return []
    delay, loss = (", the most that was tried" * found[f"{name}_is_limit"] for name in ("delay", "loss"))
    text = (
        f"It still passes with a delay of up to {found['delay_s']:g} s{delay}; or with up to "
        f"{_percent(found['loss'])} of messages lost{loss}."
    )
    return [Headline("Margins", text)]


def string(summary: Summary) -> list[Headline]:
    """Whether a platoon is string stable."""
    if not (found := summary["string"]):
        return []
    least = found["least_headway_s"]
    needs = "No headway is enough." if least is None else f"The least headway for that is {least:.2f} s."
    if found["stable"]:
        return [Headline("String", f"String stable: no disturbance grows along the platoon. {needs}", "good")]
    text = (
        f"A swing of {found['peak_rad_s']:.2g} rad/s grows {found['peak_gain']:.4g} times at each vehicle, "
        f"so the platoon is not string stable. {needs}"
    )
    return [Headline("String", text, "bad")]


def proof(summary: Summary) -> Headline:
    """What is proven of the linear loop, and what that leaves out."""
    finding = summary["linear_loop"]
    if finding == "unstable":
        return Headline("Proof", "The linear loop is unstable. Change the gains, or shorten step_s.", "bad")
    if finding == "undecided":
        return Headline("Proof", "No proof was found. fleet certify tries larger fleets than simulate does.")
    if finding is None:
        return Headline(
            "Proof", f"There is no proof for {summary['controller']}: it is no fixed linear gain."
        )
    links = ", under any delay and loss" * summary["proof_covers_links"]
    omits = f" That leaves out {listed(summary['proof_omits'])}." * bool(summary["proof_omits"])
    return Headline("Proof", f"The linear loop is proven stable{links}.{omits}")


def requirements_table(mission: Mission, summary: Summary) -> pl.DataFrame:
    """Each requirement that applies, the worst run's figure, and the runs that miss it."""
    required, limits = mission.requirements, mission.limits
    formed = f"Time within {required.tolerance:g} m"
    rows = [
        ("peak_error", "Peak error", "at most {:.3g} m", required.peak_error, summary["peak_error"]),
        ("in_formation", formed, "at least {:.0%}", required.in_formation, summary["in_formation"]),
        (
            "separation",
            "Separation",
            "at least {:.3g} m",
            required.least_separation,
            summary["least_separation"],
        ),
        ("fence", "From floor, fence and obstacles", "at least {:.2f} m", 0, summary["least_clearance"]),
        ("speed", "Speed", "at most {:.3g} m/s", limits.speed_limit, summary["top_speed"]),
    ]
    return pl.DataFrame(
        [
            (
                name,
                form.format(limit),
                form.split(" ", 2)[2].format(round(worst, 6) + 0.0),
                summary["faults"].get(key, 0),
            )
            for key, name, form, limit, worst in rows
            if worst is not None and limit < math.inf and (limit or key == "fence")
        ],
        schema=["requirement", "limit", "worst", "missed"],
        orient="row",
    )

"""Findings on what a forecast rests on: measured or assumed rates, and counts at other processes."""

from collections.abc import Mapping
from typing import Any

from wayworks.common.errors import listed
from wayworks.common.report import Headline
from wayworks.terminal.layout import Terminal

_NAMED = 4


def rate_findings(terminal: Terminal) -> list[Headline]:
    """A process with no fitted place is named whole."""
    fitted, assumed = [], []
    for process in (each for each in terminal.processes if each.kind == "queue"):
        own = [each.name for each in process.facilities if terminal.fitted_at(process, each).place]
        fitted += own
        assumed += (
            [each.name for each in process.facilities if each.name not in own] if own else [process.name]
        )
    if not fitted:
        text = "Waits rest on assumed service rates. Calibrate them on a log of measured waits."
        return [Headline("Assumed rates", text, "caution")] * bool(assumed)
    rest = f" Those for {listed(assumed, _NAMED)} rest on assumed rates." * bool(assumed)
    return [
        Headline("Measured waits", f"Waits at {listed(fitted, _NAMED)} are fitted to measurements.{rest}")
    ]


def process_count_findings(counts: Mapping[str, Mapping[str, Any]]) -> list[Headline]:
    """One for each process, other than security, that has counts."""
    return [
        Headline(
            "Counts",
            " ".join([each["finding"], *each["notes"]]),
            "caution" if each["conflicts"] or each["notes"] else "plain",
        )
        for each in counts.values()
    ]

"""The findings and the page of `export`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wayworks.common.errors import counted
from wayworks.common.report import Headline
from wayworks.fleet.report import findings, result_page

if TYPE_CHECKING:
    from wayworks.fleet.results import Export


def title(result: Export) -> str:
    return f"{result.summary['controller']} on board, for {counted(result.summary['followers'], 'follower')}"


def headlines(result: Export) -> list[Headline]:
    summary = result.summary
    return [
        Headline("Step", f"Call each pilot's step once in every {summary['step_s']:g} s."),
        Headline("Safety", " ".join(summary["assumptions"]["Safety"])),
        *findings.on_scenario(summary),
        Headline("Verdict", "Nothing was flown. For a verdict, run fleet certify.", "caution"),
    ]


def page(result: Export) -> str:
    return result_page(result, "export.html")

"""The result of `export`."""

from dataclasses import dataclass
from typing import Any

from wayworks.common.errors import counted
from wayworks.common.report import Headline, Reported
from wayworks.fleet.workflow.exporting import ExportResult


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Export(ExportResult, Reported):
    """A `policy` to take on board. Saving it writes `policy.safetensors`."""

    TABLES = ()
    FILES = ("policy.safetensors",)

    def title(self) -> str:
        return f"{self.summary['controller']} on board, for {counted(self.summary['followers'], 'follower')}"

    def headlines(self) -> list[Headline]:
        summary = self.summary
        return [
            Headline("Step", f"Call each pilot's step once in every {summary['step_s']:g} s."),
            Headline("Safety", " ".join(summary["assumptions"]["Safety"])),
            *(Headline("Scenario", each, "caution") for each in summary["findings"]),
            Headline("Verdict", "Nothing was flown. For a verdict, run fleet certify.", "caution"),
        ]

    def report(self) -> str:
        return self._page("export.html")

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"policy.safetensors": self.policy.to_bytes()}

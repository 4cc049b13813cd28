"""What `export` returns."""

from dataclasses import dataclass
from typing import Any

from wayworks.common.report.result_page import Result
from wayworks.fleet.onboard import Policy
from wayworks.fleet.report import export


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Export(Result):
    """A `policy` to take on board. Saving it writes `policy.safetensors`."""

    REPORT = export
    TABLES = ()
    FILES = ("policy.safetensors",)

    policy: Policy

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"policy.safetensors": self.policy.to_bytes()}

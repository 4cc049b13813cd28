"""What `export` returns."""

from dataclasses import dataclass
from typing import Any

from wayworks.common.report import Headline, Reported
from wayworks.fleet.onboard import Policy
from wayworks.fleet.report import export


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Export(Reported):
    """A `policy` to take on board. Saving it writes `policy.safetensors`."""

    TABLES = ()
    FILES = ("policy.safetensors",)

    policy: Policy

    def title(self) -> str:
        return export.title(self)

    def headlines(self) -> list[Headline]:
        return export.headlines(self)

    def report(self) -> str:
        return export.page(self)

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"policy.safetensors": self.policy.to_bytes()}

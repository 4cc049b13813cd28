"""`plan`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from wayworks.common.report import Headline, Reported
from wayworks.common.tables import Source
from wayworks.common.workbooks import workbook_bytes
from wayworks.terminal.api.shared import ForecastKeywords, open_study
from wayworks.terminal.report import plan_headlines, plan_page, title_of
from wayworks.terminal.workflow import PlanOptions, PlanResult, run_plan, with_scenario


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Plan(PlanResult, Reported):
    """The `lanes` and `desks` to open, and the `outcome`. Saving it also writes `plan.xlsx`."""

    TABLES = ("lanes", "desks", "service", "curve")

    def title(self) -> str:
        return title_of(self.outcome)

    def headlines(self) -> list[Headline]:
        return plan_headlines(self)

    def report(self) -> str:
        return plan_page(self)

    def workbook(self) -> bytes:
        """The plan, and the flow and waits that follow from it, as an Excel file."""
        return workbook_bytes(
            {
                "Lanes": self.lanes,
                "Desks": self.desks,
                "Service": self.service,
                "Security": self.outcome.security,
            }
        )

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"security.csv": self.outcome.security, "plan.xlsx": self.workbook()}


def plan(
    schedule: Source | Sequence[Source],
    *,
    wait: float | None = None,
    share: float = 0.95,
    block: int = 60,
    min_open: int = 60,
    opening_cost: float = 5,
    **keywords: Unpack[ForecastKeywords],
) -> Plan:
    """Find the fewest lane-hours and desk-hours that meet a target for waits under uncertainty.

    Args:
        schedule: As for `forecast`.
        wait: The longest wait at security, in minutes. By default the terminal's service level, which is 10.
        share: The share of each checkpoint's passengers on each day who must wait no longer.
        block: Lanes change only this often, in minutes.
        min_open: A lane that opens stays open for this many minutes.
        opening_cost: Opening a lane costs as much as running it for this many minutes.
        keywords: As for `forecast`. `lanes` and `desks` are the current rosters; with `as_of`, the hours
            that have begun keep to them.

    Raises:
        InputError: With the place, the problem and the remedy.
    """
    own = {"wait": wait, "share": share, "block": block, "min_open": min_open, "opening_cost": opening_cost}
    options = PlanOptions.given(**own, threads=keywords.get("threads"), cluster=keywords.get("cluster"))
    study, scenario, inputs = open_study(schedule, keywords, security_wait_min=options.wait)
    return Plan(
        **vars(run_plan(with_scenario(study, scenario) if scenario else study, options)), inputs=inputs
    )

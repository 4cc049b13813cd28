"""`plan`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Unpack

from wayworks.common.report import Headline, Reported
from wayworks.common.tables import Source
from wayworks.common.workbooks import workbook_bytes
from wayworks.terminal.api.forecasting import Forecast, outcome_files
from wayworks.terminal.api.shared import ForecastKeywords, open_study
from wayworks.terminal.report import plan_headlines, plan_page, plan_title
from wayworks.terminal.workflow import PlanOptions, PlanResult, run_plan


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Plan(PlanResult, Reported):
    """The `lanes` and `desks` to open, and the `outcome`. Saving it writes the outcome's tables too."""

    TABLES = ("lanes", "desks", "hours", "service", "curve")
    FILES = ("plan.xlsx", *(f"{name}.csv" for name in Forecast.TABLES))

    def title(self) -> str:
        return plan_title(self)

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
                "Hours": self.hours,
                "Security": self.outcome.security,
            }
        )

    def _files(self) -> dict[str, Any]:
        return super()._files() | outcome_files(self.outcome) | {"plan.xlsx": self.workbook()}


def plan(
    schedule: Source | Sequence[Source],
    *,
    wait: float | None = None,
    share: float = 0.95,
    per: Literal["hour", "day"] = "hour",
    block: int = 60,
    min_open: int = 60,
    opening_cost: float = 5,
    **keywords: Unpack[ForecastKeywords],
) -> Plan:
    """Plan few lanes and desks that meet a target for waits under uncertainty, and strand nobody.

    Args:
        schedule: As for `forecast`.
        wait: The longest wait at security, in minutes. By default the terminal's service level, which is 10.
        share: The share of passengers who must wait no longer, at each checkpoint and check-in group.
        per: Whether that share must hold in each hour, or only over each day.
        block: Lanes change only this often, in minutes.
        min_open: A lane that opens stays open for this many minutes.
        opening_cost: Opening a lane costs as much as running it for this many minutes.
        keywords: As for `forecast`. `lanes` and `desks` are the current rosters, which give the opening
            hours. With `as_of`, the blocks that have begun keep to them.

    Raises:
        InputError: With the place, the problem and the remedy.
    """
    own = {"wait": wait, "share": share, "per": per, "block": block}
    options = PlanOptions.given(**own, min_open=min_open, opening_cost=opening_cost)
    study, scenario, inputs = open_study(schedule, keywords, security_wait_min=options.wait)
    return Plan(**vars(run_plan(study, scenario, options)), inputs=inputs)

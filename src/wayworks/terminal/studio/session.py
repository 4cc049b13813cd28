"""One browser tab's files, and the answers to its questions. Nothing touches the disk."""

import datetime as dt
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Annotated, Any, Literal

import polars as pl
from pydantic import Field

from wayworks.common.days import midnight
from wayworks.common.errors import InputError
from wayworks.common.files import Upload
from wayworks.common.settings import Settings
from wayworks.terminal.layout import Process, Scenario
from wayworks.terminal.options import ForecastOptions, PlanTarget
from wayworks.terminal.results import Forecast
from wayworks.terminal.workflow.forecast.run import run_forecast
from wayworks.terminal.workflow.forecast.summary import beside_baseline
from wayworks.terminal.workflow.plan.tables import SHARE_IN_TIME, plan_tables
from wayworks.terminal.workflow.shared.preparation import open_study
from wayworks.terminal.workflow.shared.rosters import find_process, with_rosters
from wayworks.terminal.workflow.shared.scenarios import with_scenario
from wayworks.terminal.workflow.shared.study import Study

Role = Literal["schedule", "counts", "terminal"]
Hours = Annotated[list[Annotated[int, Field(ge=0, le=10_000)]], Field(min_length=24, max_length=24)]

RUNS = 30


class Choices(Settings):
    """What picks the day to forecast."""

    date: str | None = None
    airport: str | None = None
    timezone: str | None = None
    date_order: str | None = None


class Question(Settings):
    """The state of the page's controls."""

    choices: Choices = Field(default_factory=Choices)
    scenario: dict[str, Any] = Field(default_factory=dict)
    lanes: dict[str, Hours] = Field(default_factory=dict)  # for each checkpoint whose roster was edited
    target: dict[str, float] = Field(default_factory=dict)


@dataclass
class Session:
    """It keeps the latest day's study and baseline, so that a what-if costs only its own runs."""

    files: dict[Role, Upload] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)
    _kept: tuple[Choices, Study, Forecast] | None = None

    def put(self, role: Role, upload: Upload | None) -> None:
        self._kept = None
        self.files.pop(role, None)
        if upload:
            self.files[role] = upload

    def forecast(self, question: Question) -> Forecast:
        """Beside the baseline, if anything was changed."""
        study, baseline = self._baseline(question.choices)
        changed = _changed(study, question)
        if changed is study:
            return baseline
        return beside_baseline(run_forecast(changed), baseline, "Against the baseline")

    def best_lanes(self, question: Question) -> dict[str, Any]:
        """The cheapest hourly lanes for the what-if, and the share of passengers that each serves in time."""
        target, (study, _) = PlanTarget.given(**question.target), self._baseline(question.choices)
        study = _changed(study, question.model_copy(update={"lanes": {}}))
        plan = plan_tables(study, [_security(study)], replace(target, block=60))
        lanes = {name: [0] * 24 for name in plan.servers["place"]}
        for row in plan.servers.filter(pl.col("servers") > 0).iter_rows(named=True):
            own, hour = lanes[row["place"]], row["start"].hour
            own[hour] = max(own[hour], row["servers"] + row["closed_by_scenario"])  # the page takes them off
        return {
            "lanes": lanes,
            "hours": round(plan.servers["hours"].sum()),
            "share": plan.hours.select(SHARE_IN_TIME).item(),
            "met": plan.hours["met"].all(),
        }

    def roster(self, question: Question) -> pl.DataFrame:
        """The regular lanes open in each hour, as `--lanes` reads them."""
        study, _ = self._baseline(question.choices)
        return _as_roster(study.dates[0], _usual_lanes(study) | question.lanes)

    def describe(self, choices: Choices) -> dict[str, Any]:
        """What the controls need to know."""
        study, _ = self._baseline(choices)
        schedule, most = study.schedule, {each.name: each for each in _security(study).facilities}
        return {
            "date": study.dates[0],
            "first_day": schedule.first_day,
            "last_day": schedule.last_day,
            "airlines": study.departing["carrier"].drop_nulls().unique().sort().to_list(),
            "wait_min": _security(study).wait_min,
            "checkpoints": [
                {"name": name, "most": None if study.assumed_layout else most[name].installed, "lanes": lanes}
                for name, lanes in _usual_lanes(study).items()
            ],
        }

    def _baseline(self, choices: Choices) -> tuple[Study, Forecast]:
        if self._kept is None or self._kept[0] != choices:
            if "schedule" not in self.files:
                raise InputError("Add a schedule, or start from the example.")
            options = ForecastOptions(
                self.files["schedule"],
                terminal=self.files.get("terminal"),
                counts=self.files.get("counts"),
                date=choices.date,
                airport=choices.airport,
                timezone=choices.timezone,
                date_order=choices.date_order,
                runs=RUNS,
            )
            study = open_study(options.checked())
            study = replace(study, date_reason=None)  # the page shows its date
            self._kept = choices, study, run_forecast(study)
        return self._kept[1:]


def _security(study: Study) -> Process:
    return find_process(study.model.terminal, "This page")


def _changed(study: Study, question: Question) -> Study:
    if question.lanes:
        study = with_rosters(study, lanes=_as_roster(study.dates[0], question.lanes))
    return with_scenario(study, Scenario.of(question.scenario)) if question.scenario else study


def _usual_lanes(study: Study) -> dict[str, list[int]]:
    checkpoints = _security(study).facilities
    return {
        each.name: each.opening().reshape(24, 60).mean(axis=1).round().astype(int).tolist()
        for each in checkpoints
    }


def _as_roster(date: dt.date, lanes: dict[str, list[int]]) -> pl.DataFrame:
    hours = [midnight(date) + dt.timedelta(hours=hour) for hour in range(25)]
    rows = [
        (hours[hour], hours[hour + 1], name, counts[hour])
        for hour in range(24)
        for name, counts in lanes.items()
    ]
    return pl.DataFrame(rows, ["start", "end", "checkpoint", "lanes"], orient="row")

"""A plan with shifts, from the staff file and any shifts that are published."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from wayworks.common.errors import InputError, counted, quoted
from wayworks.terminal.layout import Process
from wayworks.terminal.options import PlanOptions
from wayworks.terminal.planning.shifts.duties import DUTY
from wayworks.terminal.planning.staff import ShiftType, Staff
from wayworks.terminal.workflow.plan.staffing.places import Places
from wayworks.terminal.workflow.plan.staffing.published import read_published
from wayworks.terminal.workflow.plan.staffing.tables import shift_tables
from wayworks.terminal.workflow.plan.staffing.weeks import Planner
from wayworks.terminal.workflow.plan.tables import PlanTables, tabulate_plans
from wayworks.terminal.workflow.shared.study import Study


@dataclass(frozen=True)
class StaffedPlan:
    """What a `Plan` is made from."""

    processes: list[Process]
    tables: PlanTables
    shift_tables: dict[str, Any]
    summary: dict[str, Any]
    assumptions: list[str]


def plan_shifts(study: Study, processes: list[Process], staff: Staff, options: PlanOptions) -> StaffedPlan:
    """Of those processes, it plans the ones that the staff file has people for."""
    file = "The staff" if isinstance(options.staff, Mapping | Staff) else str(options.staff)
    places = Places.of(staff, file, study.model, processes)
    places.check_hours(study.dates[0])
    published = np.empty(0, DUTY) if options.shifts is None else read_published(options.shifts, places, study)
    planner = Planner(study=study, places=places, options=options, published=published)
    if planner.now_min and not len(published):
        raise InputError(
            "to replan shifts, it must be known who is on duty.",
            place="--as-of",
            remedy="Give the published shifts.csv with --shifts.",
        )
    tables = tabulate_plans(study, places.processes, options, planner.days())
    return StaffedPlan(places.processes, tables, *shift_tables(planner), _assumptions(places, planner))


def _assumptions(places: Places, planner: Planner) -> list[str]:
    staff, rules = places.staff, places.staff.replanning
    processes = (places.model.places[each].process for each in places.numbers)
    sizes = ", ".join(
        f"{size:g} for {name}" for name, size in dict(zip(processes, places.per_server, strict=True)).items()
    )
    sentences = [
        f"Staff for each open server: {sizes}. Servers open whenever there are staff for them.",
        *(_described(each, staff) for each in staff.shifts),
        "Shifts have no names. Rest between shifts, and days off, are left to whoever fills them.",
    ]
    if len(planner.published) and planner.options.amend:
        sentences.append(
            f"Nobody is sent home. Overtime is at most {rules.most_overtime_h:g} hours, at "
            f"{rules.overtime_rate:g} times the cost. A call-in needs {counted(rules.notice_min, 'minute')} "
            f"of notice, and costs {rules.call_in_rate:g} times as much."
        )
    return sentences


def _described(shift: ShiftType, staff: Staff) -> str:
    cost = shift.hours * staff.hourly_cost(shift)
    text = f"A {quoted(shift.name)} shift lasts {shift.hours:g} hours, and costs {cost:,g}."
    if shift.break_min:
        first_h, last_h = (round(each / 60, 2) for each in shift.break_window_min)
        text += f" Its break of {shift.break_min} minutes begins after {first_h:g} to {last_h:g} hours."
    return text + f" It has at most {100 * shift.most_share:g}% of the paid hours." * (shift.most_share < 1)

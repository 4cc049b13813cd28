"""Shifts for one week after another: solve, verify on the engine, and ask for more wherever that fails."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.days import DAY
from wayworks.common.parallel import parallel_map
from wayworks.terminal.engine import Day, Outcome
from wayworks.terminal.engine.day import minutes_of
from wayworks.terminal.options import PlanOptions
from wayworks.terminal.planning import STEP_MIN
from wayworks.terminal.planning.shifts.changes import open_duties
from wayworks.terminal.planning.shifts.draft import DayLosses, Draft, solve_draft
from wayworks.terminal.planning.shifts.duties import DUTY, Workplace, at_work, later
from wayworks.terminal.planning.shifts.needs import Needs, find_needs
from wayworks.terminal.planning.shifts.rostering import PlaceDay, Rostering
from wayworks.terminal.planning.staff import Staff
from wayworks.terminal.workflow.plan.periods import Hours, find_periods
from wayworks.terminal.workflow.plan.queues import (
    DayServers,
    Queue,
    QueueDay,
    excess,
    has_target,
    too_many_missed,
)
from wayworks.terminal.workflow.plan.staffing.clock import instants_min, midnight_min
from wayworks.terminal.workflow.plan.staffing.places import Places
from wayworks.terminal.workflow.plan.verification import Verified, queue_days, since, up_to_date, with_plans
from wayworks.terminal.workflow.shared.runs import run_day
from wayworks.terminal.workflow.shared.study import Study

_WEEK = 7
_OF_CHANGES = 0.1  # of the gap, in replanning: most of the cost is then sunk
_NEVER = 10**9  # minutes: by then it is too late to change anything
_BUSY_DAY = {"hour": 0.4, "day": 1.2}  # times the share who may be late: so few draws are busier than it
_BOLDNESS = (1, 1, 2, 3, 5, 8, 12)  # of each repair


@dataclass(frozen=True, kw_only=True)
class Week:
    """Up to seven days' shifts, on the clock of `instants_min`."""

    duties: np.ndarray  # those that are worked
    replaced: np.ndarray  # [duty]: what was published in its place or, for a new one, itself
    is_call_in: np.ndarray
    lacking: list[tuple[Queue, np.ndarray]]  # the servers for which there are no staff
    objective: float
    bound: float
    shortfall_gap: float | None
    binding: tuple[str, ...]


@dataclass(kw_only=True)
class Planner:
    """`days` plans, and fills `weeks` as it goes."""

    study: Study
    places: Places
    options: PlanOptions
    published: np.ndarray
    weeks: list[Week] = field(default_factory=list)

    def days(self) -> Iterator[Verified]:
        """Each day's servers, and the runs that verified them. A week's last waits for the next week."""
        study, places, last = self.study, self.places, []
        periods = {
            date: find_periods(study, date, places.processes, self.options.block_min, self._hours(date))
            for date in study.dates
        }
        queues = queue_days(study, periods, self.options)
        for first in range(0, len(study.dates), _WEEK):
            dates = study.dates[first : first + _WEEK]
            days = [next(queues) for _ in with_progress(dates, total=len(dates), label="Simulating demand")]
            study = with_plans(since(study, dates[0] - 2 * DAY), (plan for plan, _, _ in last))
            verified = self._week(study, days)
            yield from (up_to_date(with_plans(study, verified[0][:1]), *each) for each in last)
            yield from verified[:-1]
            last = verified[-1:]
        yield from last

    @cached_property
    def now_min(self) -> int | None:
        """If the first day has begun: `--as-of`, or the next whole step."""
        fitted, timezone = self.study.fitted, self.study.model.terminal.timezone
        as_of = fitted and instants_min(pl.Series([fitted.as_of]), timezone)[0]
        return _in_steps(as_of) if as_of and as_of > midnight_min(self.study.dates[0], timezone) else None

    def _hours(self, date: dt.date) -> dict[int, Hours]:
        """In replanning, servers may change at once, and again when someone who sets off now arrives."""
        places, timezone = self.places, self.study.model.terminal.timezone
        minutes, zero = minutes_of(date, timezone), midnight_min(date, timezone)
        workplace = places.workplace([date])
        present, hours = at_work(workplace, later(self.published, -zero))[:, : len(minutes)], {}
        for at, number in enumerate(places.numbers):
            own = Hours(places.least_open(at, minutes))
            if len(self.published):
                own = own._replace(staffed=(present[at] / places.per_server[at] + 1e-9).astype(int))
            elif date == self.study.dates[0] and own.least_open is not None:
                own = Hours(_without_last_night(own.least_open, places.staff))
            if now := self.now_min:
                own = own._replace(changes_min=(now - zero, now - zero + _in_steps(workplace.walk_min(at))))
            hours[number] = own
        return hours

    def _week(self, study: Study, days: list[QueueDay]) -> list[Verified]:
        zero = midnight_min(days[0].date, study.model.terminal.timezone)
        workplace = self.places.workplace([each.date for each in days])
        published, settled = self._carried(workplace, zero)
        draft, verified = self._first_draft(workplace, days, published, settled, zero), []
        for boldness in (*_BOLDNESS, 0):
            job = parallel_map(solve_draft, [draft], study.options.workers)
            (solved,) = with_progress(job, total=1, label="Choosing shifts")
            draft, verified = solved, _verified(study, days, solved, verified)
            for day, each in enumerate(verified if boldness else ()):
                draft = draft.tightened(day, self._losses(*each), boldness)
            if draft is solved:
                break
        self.weeks.append(_result(draft, days, published, zero))
        return verified

    def _losses(self, plan: DayServers, day: Day, runs: Outcome) -> DayLosses:
        found = [excess(each, self.study.model, day, runs, self.options) for each in plan.day.queues]
        losses, allowed = zip(*found, strict=True)
        return DayLosses(losses, allowed, too_many_missed(plan.day, day, runs))

    def _carried(self, workplace: Workplace, zero: int) -> tuple[np.ndarray, np.ndarray]:
        """On a week's own clock: its published duties, and the last week's that run on into it."""
        published = workplace.priced(later(self.published, -zero))
        is_due = (published["start"] < workplace.midnights[-1]) & (
            (published["start"] >= 0) | (not self.weeks)
        )
        earlier = later(self.weeks[-1].duties, -zero) if self.weeks else np.empty(0, DUTY)
        return published[is_due], earlier[earlier["end"] > 0]

    def _first_draft(
        self,
        workplace: Workplace,
        days: list[QueueDay],
        published: np.ndarray,
        settled: np.ndarray,
        zero: int,
    ) -> Draft:
        queues = [(day, place, each) for day, own in enumerate(days) for place, each in enumerate(own.queues)]
        now = None if self.now_min is None else self.now_min - zero
        now = now if self.options.amend else _NEVER
        rostering = Rostering(
            workplace=workplace,
            place_days=[
                PlaceDay(place, day, each.problem, each.periods.begun) for day, place, each in queues
            ],
            duties=open_duties(workplace, published, settled, now),
            group_sizes=np.append(published["staff"], settled["staff"]),
        )
        needs = [self._needs(each) for _, _, each in queues]
        draft = Draft(
            rostering=rostering,
            needs=needs,
            missed_allowed=[each.missed_allowed for each in days],
            gap=self.options.gap,
        )
        return replace(draft, aim=1, gap=_OF_CHANGES * draft.gap).eased() if len(published) else draft

    def _needs(self, queue: Queue) -> Needs:
        periods, busier = queue.periods, _BUSY_DAY[self.options.per] * (1 - self.options.share)
        hours_so_far = np.append(0, has_target(periods, queue.all_open.people).cumsum())
        in_target = hours_so_far[-(-periods.edges_min[1:] // 60)] > hours_so_far[periods.edges_min[:-1] // 60]
        is_free = ~periods.begun & (queue.problem.most > 0)
        return find_needs(queue.problem, in_target & is_free, 1 - busier, periods.fewest * is_free)


def _in_steps(minutes: int) -> int:
    return -(-minutes // STEP_MIN) * STEP_MIN


def _without_last_night(least_open: np.ndarray, staff: Staff) -> np.ndarray:
    """Nothing need be open in a plan's first minutes, if only a shift of the day before could work them."""
    until = (least_open < 0).argmax()
    is_too_short = until < min(each.length_min for each in staff.shifts)
    return np.where(is_too_short & (np.arange(len(least_open)) < until), 0, least_open)


def _verified(study: Study, days: list[QueueDay], draft: Draft, earlier: list[Verified]) -> list[Verified]:
    """Only the days whose servers have changed are run again."""
    assert draft.solution
    plans = [
        DayServers(each, [draft.solution.servers[at] for at in draft.numbers(day)])
        for day, each in enumerate(days)
    ]
    study = with_plans(study, plans)
    return [
        up_to_date(study, plan, *earlier[day][1:]) if earlier else (plan, *run_day(study, plan.day.date))
        for day, plan in enumerate(with_progress(plans, total=len(plans), label="Checking shifts"))
    ]


def _result(draft: Draft, days: list[QueueDay], published: np.ndarray, zero: int) -> Week:
    solution, workplace = draft.solution, draft.rostering.workplace
    assert solution
    duties = draft.rostering.chosen(solution.worked)
    duties = duties[duties["group"] < len(published)]
    replaced, is_new = duties.copy(), duties["group"] < 0
    replaced[~is_new] = published[duties["group"][~is_new]]
    queues = (each for day in days for each in day.queues)
    return Week(
        duties=later(duties, zero),
        replaced=later(replaced, zero),
        is_call_in=is_new & np.isin(workplace.day_of(duties["start"]), workplace.day_of(published["start"])),
        lacking=list(zip(queues, map(Needs.lacking, draft.needs, solution.servers), strict=True)),
        objective=solution.objective,
        bound=solution.bound,
        shortfall_gap=solution.shortfall_gap,
        binding=solution.binding,
    )

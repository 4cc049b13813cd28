"""Week-ahead shifts, replayed on the real counts, beside Erlang C with an exact cover, and pyworkforce.

Name airports to run only those, or `speed` for the timings. PEER_PYTHON names a Python that has pyworkforce.
"""

import datetime as dt
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import polars as pl
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import csr_array

from benchmarks.measuring import command
from benchmarks.terminal.airports import counts_of, origins_of, schedule_of
from benchmarks.terminal.replay import (
    LANE_PER_HOUR,
    erlang_lanes,
    four_week_mean,
    hourly_shares,
    hours_met,
    plan_week,
    weeks_from,
)
from wayworks.common.console import progress_listener
from wayworks.terminal.planning import Allowance, Problem
from wayworks.terminal.planning.shifts.duties import Post, Workplace, new_duties
from wayworks.terminal.planning.shifts.needs import find_needs
from wayworks.terminal.planning.shifts.rostering import PlaceDay, Rostering
from wayworks.terminal.planning.shifts.solver import Solver
from wayworks.terminal.planning.staff import Staff

STAFF = Path(__file__).parents[2] / "tests/stored/format-1/terminal-staff-plain.toml"
CREW, PART_SHARE, DAY = 4, 0.25, 48  # as that file has them, and half-hours
FACTORS = np.arange(1.0, 2.01, 0.1)
PATTERNS = [np.arange(16) != rest for rest in range(6, 11)] + [np.ones(8, bool)]  # at work, by the half-hour


def sample(airport: str) -> pl.Series:
    """Every third origin from July 2021. The settings were chosen on BWI before then."""
    origins = origins_of(airport)
    return origins.filter(origins >= dt.datetime(2021, 7, 1)).gather_every(3)


def duties(periods: int) -> tuple[np.ndarray, np.ndarray]:
    """[period, duty]: who is at work, and each duty's hours. What passes the end goes on at the start."""
    padded = [np.pad(each, (0, periods - len(each))) for each in PATTERNS]
    coverage = np.array([np.roll(each, start) for each in padded for start in range(periods)], int).T
    return coverage, np.repeat([len(each) / 2 for each in PATTERNS], periods)


def exact_cover(lanes: np.ndarray) -> tuple[float, np.ndarray]:
    """The least paid hours for a week's hourly lanes, and the lanes that those staff can open.

    People need not be whole here, so no real cover is cheaper.
    """
    coverage, hours = duties(7 * DAY)
    rules = [
        LinearConstraint(csr_array(coverage), lb=CREW * lanes.repeat(2)),
        LinearConstraint(hours * ((hours == 4) - PART_SHARE), ub=0),
    ]
    found = milp(hours, constraints=rules)
    return found.fun, (coverage @ found.x + 1e-6) // CREW


def service(actual: np.ndarray, lanes: np.ndarray) -> dict[str, float]:
    shares = hourly_shares(actual, lanes)
    return {
        "passengers in time": np.average(shares, weights=actual),
        "busy hours met": float(hours_met(actual, lanes)),
        "passengers in time in the worst week": np.average(shares, weights=actual, axis=1).min(),
        "busy hours met in the worst week": hours_met(actual, lanes, axis=1).min(),
    }


def show(name: str, hours: float, actual: np.ndarray, found: dict[str, float]) -> None:
    ratio, shares = hours / (CREW * actual.sum() / LANE_PER_HOUR), (f"{v:.1%} {k}" for k, v in found.items())
    print(
        f"  {name}: {hours:,.0f} paid hours, {ratio:.3f} times the workload; {', '.join(shares)}", flush=True
    )


def compare(actual: np.ndarray, usual: np.ndarray, hours: float, lanes: np.ndarray) -> None:
    """Erlang C's safety factor is set with hindsight, to match each measure of our service."""
    ours, rungs = service(actual, lanes), []
    show("Wayworks", hours, actual, ours)
    for factor in FACTORS:
        asked = erlang_lanes(factor * usual)
        paid, staffed = zip(*map(exact_cover, asked), strict=True)
        rungs.append((sum(paid), service(actual, np.array(staffed)), service(actual, asked)))
        show(f"Erlang C times {factor:.1f}", sum(paid), actual, rungs[-1][1])
        if all(rungs[-1][2][measure] >= ours[measure] for measure in list(ours)[:2]):
            break
    for side, name in ((1, "opens every lane that it has staff for"), (2, "opens only its own lanes")):
        for measure in list(ours)[:2]:
            levels, paid = np.array([(each[side][measure], each[0]) for each in rungs]).T
            reached = np.append(levels >= ours[measure], True).argmax()
            around = slice(max(reached - 1, 0), reached + 1)
            saving = 1 - hours / np.interp(ours[measure], levels[around], paid[around])
            never = " or more, as it never gets there" * int(reached == len(rungs))
            print(f"  Saving at the same {measure}, if Erlang C {name}: {saving:.1%}{never}")


def replay(airport: str) -> None:
    origins = sample(airport)
    plans = [plan_week(airport, origin, staff=STAFF) for origin in origins]
    print(
        f"{airport}, {len(plans)} weeks. The largest gap is {max(each.summary['gap'] for each in plans):.1%}."
    )
    hours, lanes = sum(each.summary["paid_hours"] for each in plans), [each.lanes["lanes"] for each in plans]
    compare(weeks_from(airport, origins), four_week_mean(airport, origins), hours, np.array(lanes))


def with_pyworkforce(per_hour: np.ndarray, lengths_h: tuple[int, ...]) -> tuple[dict, np.ndarray, float]:
    """Its answer, its lanes, and its part-time share, on which it can set no limit."""
    coverage, hours = duties(DAY)
    allowed = {str(each): each for each in np.flatnonzero(np.isin(hours, lengths_h))}
    job = {
        "per_hour": per_hour.tolist(),
        "coverage": {name: coverage[:, each].tolist() for name, each in allowed.items()},
        "hours": {name: int(hours[each]) for name, each in allowed.items()},
        "most_s": 30.0,
    }
    line = [os.environ.get("PEER_PYTHON", sys.executable), Path(__file__).with_name("pyworkforce_week.py")]
    found = json.loads(
        subprocess.run(line, input=json.dumps(job), capture_output=True, text=True, check=True).stdout
    )
    worked = np.zeros((7, len(hours)))
    for each in found["resources_shifts"]:
        worked[each["day"], int(each["shift"])] = each["resources"]
    return (
        found,
        (worked @ coverage.T).reshape(1, -1) // CREW,
        (worked @ (hours * (hours == 4))).sum() / found["cost"],
    )


def our_cover(lanes: np.ndarray) -> tuple[float, float]:
    """The paid hours and the seconds of our solver on pyworkforce's job: to cover a week's hourly lanes."""
    start, minutes, staff = perf_counter(), np.arange(9 * 1440), Staff.of(STAFF)
    workplace = Workplace(
        staff=staff,
        posts=[Post(staff_per_server=CREW, pool=None, may_work=minutes >= 0)],
        midnights=1440 * np.arange(8),
        weekdays=minutes // 1440 % 7,
        clock_min=minutes % 1440,
    )
    no_queue = Problem(
        arrivals=np.zeros((1, 288)),
        edges_min=60 * np.arange(25),
        fewest=np.zeros(24, int),
        most=np.full(24, 99),
        service_min=1,
        wait_min=0,
        miss_chances=np.zeros(181),
        allowance=Allowance(np.zeros(24), 0),
    )
    never = np.zeros(24, bool)
    needs = [find_needs(no_queue, never, 1, day) for day in lanes.reshape(7, 24)]
    days = [PlaceDay(0, day, no_queue, never) for day in range(7)]
    rostering = Rostering(
        workplace=workplace, place_days=days, duties=new_duties(workplace), group_sizes=never[:0]
    )
    return Solver(rostering, needs).solve(needs, gap=0.02).objective, perf_counter() - start


def beside_pyworkforce(airport: str, factor: float) -> None:
    """On the sample's first week."""
    origins, began, choosing_s = sample(airport)[:1], {}, []

    def hear(label: str, share: float) -> None:
        if label == "Choosing shifts" and share == 1:
            choosing_s.append(perf_counter() - began[label])
        began[label] = perf_counter()

    listening, start = progress_listener.set(hear), perf_counter()
    plan, actual = plan_week(airport, origins[0], staff=STAFF), weeks_from(airport, origins)
    progress_listener.reset(listening)
    print(
        f"{airport}. Wayworks takes {perf_counter() - start:.1f} s, {sum(choosing_s):.2f} s of it to solve."
    )
    show(
        "Wayworks", plan.summary["paid_hours"], actual, service(actual, plan.lanes["lanes"].to_numpy()[None])
    )
    per_hour = factor * four_week_mean(airport, origins)[0]
    print(
        "  Our solver covers Erlang C with {:,.0f} paid hours in {:.2f} s".format(
            *our_cover(erlang_lanes(per_hour))
        )
    )
    for lengths_h in ((8,), (4, 8)):
        found, lanes, share = with_pyworkforce(per_hour, lengths_h)
        name = f"pyworkforce, {found['status']} in {found['seconds']:.2f} s, {share:.0%} part-time"
        show(name, found["cost"], actual, service(actual, lanes))


def speed() -> None:
    with TemporaryDirectory() as scratch:
        inputs = (schedule_of("DCA"), "--counts", counts_of("DCA"), "--date", "2021-08-02", "--days", 7)
        took_s, megabytes = command("terminal", "plan", *inputs, "--staff", STAFF, "--out", scratch)
        places = pl.read_csv(Path(scratch, "shifts.csv"))["place"].n_unique()
        gap = json.loads(Path(scratch, "summary.json").read_text())["gap"]
    print(f"A week for {places} checkpoints: {took_s:.1f} s, {megabytes:.0f} MB, a gap of {gap:.1%}")
    for airport in ("BWI", "DCA"):
        beside_pyworkforce(airport, 1.4)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("BWI", "DCA", "speed"):
        speed() if name == "speed" else replay(name)

"""One week with pyworkforce, for `shifts.py`. OR-Tools and highspy cannot share a process."""

import json
import sys
from time import perf_counter

from pyworkforce.queuing import ErlangC
from pyworkforce.scheduling import MinRequiredResources


def staff_needed(per_hour: float) -> int:
    if per_hour < 0.5:
        return 0
    return 4 * ErlangC(per_hour, aht=0.4, asa=10, interval=60).required_positions(0.95)["positions"]


if __name__ == "__main__":
    job, start = json.load(sys.stdin), perf_counter()
    needed = [staff_needed(each) for each in job["per_hour"] for _ in range(2)]
    found = MinRequiredResources(
        num_days=7,
        periods=48,
        shifts_coverage=job["coverage"],
        required_resources=[needed[48 * day : 48 * day + 48] for day in range(7)],
        max_period_concurrency=1000,
        max_shift_concurrency=1000,
        cost_dict=job["hours"],
        max_search_time=job["most_s"],
    ).solve()
    json.dump({**found, "seconds": perf_counter() - start}, sys.stdout)

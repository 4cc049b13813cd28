"""Many runs of one controller, on threads or on a cluster."""

from collections.abc import Generator
from dataclasses import replace

from wayworks.common.console import with_progress
from wayworks.common.declared import RunOptions
from wayworks.common.parallel import parallel_map
from wayworks.fleet.control import Controller
from wayworks.fleet.flight import Flight, fly
from wayworks.fleet.model import Mission


def fly_all(mission: Mission, controller: Controller, runs: int, options: RunOptions) -> list[Flight]:
    """With a progress bar. Only the first run keeps its states."""
    flown = flights(mission, controller, runs, options, logs_first=True)
    return list(with_progress(flown, total=runs, label=f"Flying {controller.name}"))


def flights(
    mission: Mission, controller: Controller, runs: int, options: RunOptions, *, logs_first: bool
) -> Generator[Flight, None, None]:
    """Each run in turn. Closing it stops those that are under way."""
    jobs = ((mission, controller, options.seed, number, logs_first and not number) for number in range(runs))
    # These spend their time in Python, where threads would only queue for the GIL.
    in_python = controller.name == "nn-mpc" or mission.scenario.vehicle.plant == "quadrotor"
    yield from parallel_map(_fly, jobs, replace(options.workers, threads=1) if in_python else options.workers)


def _fly(job: tuple[Mission, Controller, int, int, bool]) -> Flight:
    mission, controller, seed, number, is_logged = job
    return fly(mission, controller, seed, number, logged=is_logged * sum(mission.dynamics.b.shape))

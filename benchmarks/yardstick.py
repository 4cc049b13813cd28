"""One SimPy run, the unit in which speeds are given, and ways to time things beside it."""

import os
import subprocess
import sys
from collections.abc import Callable
from time import perf_counter

from benchmarks.simpy_terminal import TerminalModel
from wayworks.terminal import Behaviour, Terminal, example


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def simpy_run(seed: int) -> tuple[float, int]:
    """The seconds and events of one run of the example, without building the model."""
    model = TerminalModel(
        Terminal.load(example.TERMINAL), example.SCHEDULE, Behaviour.built_in().probabilities, seed
    )
    return seconds(model.run), model.events


def command(*arguments: object, **environment: str) -> tuple[float, float]:
    """The seconds and peak megabytes of a `wayworks` command, start-up included. Linux only."""
    start = perf_counter()
    line = [sys.executable, "-m", "wayworks", *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, env=os.environ | environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{line} failed")
    return perf_counter() - start, usage.ru_maxrss / 1000

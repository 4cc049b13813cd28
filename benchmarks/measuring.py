"""Where the real data is, and ways to time things."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

DATA = Path(os.environ.get("WAYWORKS_DATA", Path(__file__).parents[2] / "shared" / "data"))


def seconds(work: Callable[..., object], *arguments: object, **keywords: object) -> float:
    start = perf_counter()
    work(*arguments, **keywords)
    return perf_counter() - start


def command(*arguments: object, module: str = "wayworks", **environment: str) -> tuple[float, float]:
    """The seconds and peak megabytes of a command, start-up included. Linux only."""
    start = perf_counter()
    line = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, env=os.environ | environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{line} failed")
    return perf_counter() - start, usage.ru_maxrss / 1000

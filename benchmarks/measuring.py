"""Where the real data is, and ways to time things."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

DATA = Path(os.environ.get("WAYWORKS_DATA", Path(__file__).parents[2] / "shared" / "data"))

# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work: Callable[..., object], *arguments: object, **keywords: object) -> float:
    start = perf_counter()
    work(*arguments, **keywords)
    return perf_counter() - start


def command(*arguments: object, module: str = "wayworks", **environment: str) -> tuple[float, float]:
    """The seconds and peak megabytes of a command, start-up included. Linux only."""
    line = [sys.executable, "-c", _LAUNCHER, sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(line, stdout=subprocess.PIPE, env=os.environ | environment, check=True)
    took, kilobytes = map(float, done.stdout.split())
    return took, kilobytes / 1000

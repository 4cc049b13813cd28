"""Learning with poor sensors and more demand, and its cost. Run: python -m benchmarks.terminal.behaviour"""

from dataclasses import replace
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from benchmarks.measuring import command, seconds
from wayworks.common.parallel import ALL_CORES, parallel_map
from wayworks.terminal import Behaviour
from wayworks.terminal.learning import train
from wayworks.terminal.learning.experiment import Experiment

SEEDS = range(6)


def robustness(seed: int) -> dict[str, float]:
    """APFD on new mornings, over all zones, after matching to what the sensors gave."""
    experiment = Experiment.of(seed)
    observed = experiment.training.occupancy
    at_processes = np.array(
        [zone.kind in ("checkin", "security") for zone in experiment.model.terminal.zones]
    )
    sensors = {
        "perfect": observed,
        "20% noise": observed * np.random.default_rng(seed).normal(1, 0.2, observed.shape).clip(0),
        "check-in and security only": np.where(at_processes, observed, np.nan),
    }
    behaviours = {
        name: train(
            "matching", experiment.model, [replace(experiment.training, occupancy=seen)], seed=seed
        ).behaviour
        for name, seen in sensors.items()
    } | {"built-in": Behaviour.built_in()}
    busier = Experiment.of(seed, demand=1.2)
    waits = {
        "true wait": busier.truth,
        "learned wait": behaviours["perfect"],
        "built-in wait": Behaviour.built_in(),
    }
    return {
        name: experiment.score(experiment.forecasts(each))["apfd"] for name, each in behaviours.items()
    } | {
        name: float(np.mean([forecast.wait_min for forecast in busier.forecasts(each, runs=30)]))
        for name, each in waits.items()
    }


def cost() -> None:
    with TemporaryDirectory() as scratch:
        command("terminal", "init", scratch)
        files = (
            f"{scratch}/schedule.csv",
            "--terminal",
            f"{scratch}/terminal.toml",
            "--occupancy",
            f"{scratch}/occupancy.csv",
        )
        for method in ("matching", "matching", "gq-mfi"):  # the first may compile
            took, peak = command("terminal", "learn", *files, "--method", method, "--out", f"{scratch}/out")
            print(f"The command with {method}: {took:.1f} s and {peak:.0f} MB")
    experiment = Experiment.of(0)

    def training(method: str) -> float:
        return median(
            seconds(lambda: train(method, experiment.model, [experiment.training], seed=0)) for _ in range(3)
        )

    print(f"Matching: {training('matching'):.2f} s")
    print(f"A round of gq-mfi, with its share of the grouping: {1000 * training('gq-mfi') / 30:.0f} ms")


if __name__ == "__main__":
    threadpool_limits(1)
    cost()
    scores = pl.DataFrame(list(parallel_map(robustness, SEEDS, ALL_CORES)))
    pl.Config(tbl_cols=-1, float_precision=3)
    print(scores, scores.mean(), sep="\n")

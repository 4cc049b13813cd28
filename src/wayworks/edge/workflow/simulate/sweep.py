"""The least network that meets a target over several seeds, with every node and with any one node down."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.parallel import Workers, parallel_map
from wayworks.edge.network.workload import draw_workload
from wayworks.edge.network.world import World
from wayworks.edge.policies import Decider
from wayworks.edge.settings import Outage, Sweep
from wayworks.edge.workflow.shared.episode_tables import FIGURES, figures_of

_FACTORS = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4)
_SCALED = {"capacity": ("bandwidth_mhz", "cpu_ghz"), "bandwidth": ("bandwidth_mhz",), "cpu": ("cpu_ghz",)}
_NEAR, _LEAST_FACTOR = 1.03, 0.01  # a factor is sought to within this ratio
_ALL_NODES, _SUSPECTS, _MOST_SCREENED = 12, 4, 200
_DOWN = {"worst_node": pl.String} | {f"down_late_{each}": pl.Float64 for each in ("share", "low", "high")}
COLUMNS = ["value", *FIGURES, "late_low", "late_high", *_DOWN]

Row = dict[str, Any]


def run_sweep(
    everywhere: World, world: World, decider: Decider, seed: int, workers: Workers
) -> tuple[pl.DataFrame, Row | None]:
    """A row for each network tried, and the answers. `world` has the chosen nodes of `everywhere`."""
    if (sweep := everywhere.scenario.sweep) is None:
        return pl.DataFrame(schema=COLUMNS), None
    sizing = _Sizing(everywhere, world, sweep, decider, range(seed, seed + sweep.seeds), workers)
    values = sizing.first_values()
    met = [sizing.meets(each) for each in with_progress(values, total=len(values), label="Sweeping")]
    # More nodes can do worse by chance, so the answer lies above every value that fails.
    failing = max((value for value, meets in zip(values, met, strict=True) if not meets), default=None)
    least = sizing.least(sizing.meets, failing)
    short = max((value for value in sizing.rows if least is not None and value < least), default=None)
    answers = {
        "over": sweep.over,
        "late_target": sweep.late_target,
        "seeds": sweep.seeds,
        "least": least,
        "least_with_one_down": None if least is None else sizing.least(sizing.meets_with_one_down, short),
    }
    rows = [dict.fromkeys(COLUMNS) | sizing.rows[value] for value in sorted(sizing.rows)]
    return pl.DataFrame(rows, schema_overrides=_DOWN, infer_schema_length=None), answers


def interval(shares: Sequence[float]) -> tuple[float, float, float]:
    """The mean, and its 95% confidence interval by Student's t."""
    from scipy.special import stdtrit  # slow to import, and only a sweep needs it

    mean = float(np.mean(shares))
    half = float(stdtrit(len(shares) - 1, 0.975) * np.std(shares, ddof=1) / np.sqrt(len(shares)))
    return mean, max(mean - half, 0.0), min(mean + half, 1.0)


@dataclass
class _Sizing:
    """A network meets the target if the top of its interval does."""

    everywhere: World
    world: World
    sweep: Sweep
    decider: Decider
    seeds: range
    workers: Workers
    rows: dict[float, Row] = field(default_factory=dict)
    served: dict[float, np.ndarray] = field(default_factory=dict)  # tasks, by each node

    def first_values(self) -> list[float]:
        if self.sweep.over != "nodes":
            return sorted({float(each) for each in self.sweep.values or _FACTORS})
        has_sites = self.world.scenario.nodes.file
        most = self.everywhere.nodes.height if has_sites else max(2 * self.world.nodes.height, 10)
        return sorted({int(each) for each in self.sweep.values or np.linspace(0, most, 11).round()[1:]})

    def least(self, meets: Callable[[float], bool], failing: float | None) -> float | None:
        """Up through the values tried from one that fails, and then by bisection."""
        for value in sorted(each for each in self.rows if failing is None or each > failing):
            if meets(value):
                while (middle := self._between(failing, value)) is not None:
                    failing, value = (failing, middle) if meets(middle) else (middle, value)
                return value
            failing = value
        return None

    def meets(self, value: float) -> bool:
        if value not in self.rows:
            runs = self._run([self._network(value)], self.seeds)[0]
            _, low, high = interval([figures["late_share"] for figures, _ in runs])
            means = {name: float(np.mean([figures[name] for figures, _ in runs])) for name in FIGURES}
            self.rows[value] = {"value": value, **means, "late_low": low, "late_high": high}
            self.served[value] = np.sum([served for _, served in runs], axis=0)
        return self.rows[value]["late_high"] <= self.sweep.late_target

    def meets_with_one_down(self, value: float) -> bool:
        """The busiest node is tried first, as its loss is likeliest to settle it."""
        if not (is_met := self.meets(value)) or not len(self.served[value]):
            return is_met
        network = self._network(value)
        busiest, *others = network.nodes["id"].gather(np.argsort(-self.served[value], kind="stable"))
        worst = self._worst(network, [busiest])
        if worst[-1] <= self.sweep.late_target and others:
            worst = max(
                worst, self._worst(network, self._suspects(network, others)), key=lambda each: each[-1]
            )
        self.rows[value] |= dict(zip(_DOWN, worst, strict=True))
        return worst[-1] <= self.sweep.late_target

    def _suspects(self, network: World, nodes: list[str]) -> list[str]:
        """All of a few nodes. Of many, those whose loss hurts most with the first seed."""
        if len(nodes) < _ALL_NODES:
            return nodes
        runs = self._run([_without(network, node) for node in nodes[:_MOST_SCREENED]], self.seeds[:1])
        late = [-each[0][0]["late"] for each in runs]
        return [nodes[place] for place in np.argsort(late, kind="stable")[:_SUSPECTS]]

    def _worst(self, network: World, nodes: list[str]) -> tuple[str, float, float, float]:
        runs = self._run([_without(network, node) for node in nodes], self.seeds)
        spans = [interval([figures["late_share"] for figures, _ in each]) for each in runs]
        return max(
            ((node, *span) for node, span in zip(nodes, spans, strict=True)), key=lambda each: each[-1]
        )

    def _run(self, networks: list[World], seeds: range) -> list[list[tuple[Row, np.ndarray]]]:
        jobs = ((network, self.decider, seed) for network in networks for seed in seeds)
        runs = list(parallel_map(_try_network, jobs, self.workers))
        return [runs[start : start + len(seeds)] for start in range(0, len(runs), len(seeds))]

    def _network(self, value: float) -> World:
        if self.sweep.over == "nodes":
            return self.everywhere.with_nodes(int(value))
        return replace(
            self.world, nodes=self.world.nodes.with_columns(pl.col(_SCALED[self.sweep.over]) * value)
        )

    def _between(self, failing: float | None, meeting: float) -> float | None:
        if self.sweep.over == "nodes":
            failing = -1 if failing is None else failing
            return (failing + meeting) // 2 if meeting - failing > 1 else None
        failing = failing or 0
        return (
            float(f"{(failing + meeting) / 2:.3g}") if meeting > max(_NEAR * failing, _LEAST_FACTOR) else None
        )


def _without(network: World, node: str) -> World:
    """With this node down throughout."""
    outages = network.scenario.outages
    planned = (*outages.planned, Outage.model_construct(node=node, start_s=0, end_s=inf))
    changed = {"outages": outages.model_copy(update={"planned": planned})}
    return replace(network, scenario=network.scenario.model_copy(update=changed))


def _try_network(job: tuple[World, Decider, int]) -> tuple[Row, np.ndarray]:
    world, decider, seed = job
    episode = decider.played(world, draw_workload(world, seed))
    return figures_of(episode), np.bincount(
        episode.state.tasks["node"] + 1, minlength=world.nodes.height + 1
    )[1:]

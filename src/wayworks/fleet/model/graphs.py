"""Directed links that switch as a Markov chain. Agent 0 is the leader."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from wayworks.common.errors import InputError, listed
from wayworks.common.graphs import hops
from wayworks.fleet.model.shapes import matrix
from wayworks.fleet.onboard.policy import usual_timeout_s
from wayworks.fleet.settings import LinkSettings, Matrix

_USUAL_STAY = 0.97  # of a random tree, at each step
MOST_DELAY_STEPS = 1000


@dataclass(frozen=True, kw_only=True, eq=False)
class Links:
    """Who hears whom in each mode, how the modes switch, and what befalls a message."""

    followers: int
    graphs: tuple[np.ndarray, ...]  # for each mode, a row for each link: from, to and weight
    transitions: np.ndarray
    first_mode: int  # from 0
    delay_steps: int
    loss: float
    burst_s: float  # the mean length of an outage; with 0, each message is lost by itself
    period_steps: int  # between one vehicle's messages
    timeout_s: float

    @classmethod
    def of(cls, given: LinkSettings, followers: int, step_s: float, rng: np.random.Generator) -> Self:
        if (given.graphs is None) == (given.random_trees is None):
            raise InputError("links needs either graphs or random_trees. Give one of them.")
        graphs = [
            _checked_graph(each, number, followers) for number, each in enumerate(given.graphs or (), 1)
        ]
        graphs += [random_tree(followers, rng) for _ in range(given.random_trees or 0)]
        if given.first_mode > len(graphs):
            raise InputError(
                f"links, first_mode is {given.first_mode}, but the graphs count from 1 to {len(graphs)}."
            )
        if (delay_steps := int(np.ceil(given.delay_s / step_s - 1e-9))) > MOST_DELAY_STEPS:
            raise InputError(
                f"links, delay_s is over the limit of {MOST_DELAY_STEPS:,} steps. It is in seconds: 50 ms "
                "is 0.05."
            )
        if given.burst_s and not given.loss:
            raise InputError("links, burst_s needs a loss: the share of the time that a link is out.")
        period_steps = int(np.ceil(1 / given.rate_hz / step_s - 1e-9)) if given.rate_hz else 1
        if (given.timeout_s or np.inf) < period_steps * step_s:
            raise InputError(
                "links, timeout_s is shorter than the time between messages. Raise it, or rate_hz."
            )
        links = cls(
            followers=followers,
            graphs=tuple(graphs),
            transitions=_transitions(given, len(graphs)),
            first_mode=given.first_mode - 1,
            delay_steps=delay_steps,
            loss=float(given.loss),
            burst_s=float(given.burst_s),
            period_steps=period_steps,
            timeout_s=float(given.timeout_s or usual_timeout_s(period_steps * step_s, step_s)),
        )
        links._check_connected()
        return links

    @cached_property
    def most_hops(self) -> int:
        """The most links that news of the leader must cross, in any one graph."""
        return max(max(hops([0], graph[:, :2].astype(int).tolist()).values()) for graph in self.graphs)

    def laplacians(self, among: np.ndarray | None = None) -> np.ndarray:
        """For each mode, with the leader's links on the diagonal. `among` picks some followers, from 0."""
        among = np.arange(self.followers) if among is None else among
        place = np.full(self.followers + 1, len(among))
        place[among + 1] = np.arange(len(among))
        laplacians = np.zeros((len(self.graphs), len(among) + 1, len(among) + 1))
        for laplacian, graph in zip(laplacians, self.graphs, strict=True):
            source, target = place[graph[:, :2].astype(int).T]
            np.add.at(laplacian, (target, target), graph[:, 2])
            np.add.at(laplacian, (target, source), -graph[:, 2])
        return laplacians[:, :-1, :-1]

    def modes_after(self, mode: int) -> list[int]:
        """Those that can ever follow this one, and itself."""
        return sorted(hops([mode], np.argwhere(self.transitions > 0).tolist()))

    def _check_connected(self) -> None:
        """Wherever the chain ends up, the graphs that it keeps visiting must join everyone to the leader."""
        for modes in {tuple(self.modes_after(mode)) for mode in self.modes_after(self.first_mode)}:
            pairs = np.concatenate([self.graphs[mode][:, :2] for mode in modes]).astype(int).tolist()
            if cut_off := sorted(set(range(1, self.followers + 1)) - hops([0], pairs).keys()):
                within = (
                    ""
                    if len(modes) == len(self.graphs)
                    else f" in graph {listed(mode + 1 for mode in modes)}, which the transitions never leave"
                )
                raise InputError(
                    f"No chain of links reaches follower {listed(cut_off)} from the leader{within}. Add a "
                    "link [from, to]; the leader is 0."
                )


def random_tree(followers: int, rng: np.random.Generator) -> np.ndarray:
    """In a random order, each follower listens to the leader or to one that came before it."""
    order = np.append(0, rng.permutation(followers) + 1)
    return np.column_stack([order[rng.integers(np.arange(1, followers + 1))], order[1:], np.ones(followers)])


def _checked_graph(given: Matrix, number: int, followers: int) -> np.ndarray:
    seen = set()
    for link in given:
        place = f"links, graph {number}, link [{', '.join(f'{each:g}' for each in link)}]"
        if (
            len(link) not in (2, 3)
            or not all(float(each).is_integer() for each in link[:2])
            or min(link[2:], default=1) <= 0
        ):
            raise InputError(f"{place}: write [from, to], or [from, to, weight] with a weight above 0.")
        if not (0 <= link[0] <= followers and 1 <= link[1] <= followers) or link[0] == link[1]:
            raise InputError(
                f"{place}: it must run from the leader, 0, or a follower to another follower, 1 to "
                f"{followers}."
            )
        if link[:2] in seen:
            raise InputError(f"{place} is there twice. Keep one.")
        seen.add(link[:2])
    return np.array([(*link, 1)[:3] for link in given], float).reshape(-1, 3)


def _transitions(given: LinkSettings, count: int) -> np.ndarray:
    if given.transitions is None:
        if count > 1 and given.graphs:
            raise InputError(
                f"links has {count} graphs, so it needs transitions: for each, the chances of each graph at "
                "the next step."
            )
        return _USUAL_STAY * np.eye(count) + (1 - _USUAL_STAY) / count
    chances = matrix(
        given.transitions, count, count, "links, transitions", "a row and a column for each graph"
    )
    for number, row in enumerate(chances, 1):
        if row.min() < 0 or abs(row.sum() - 1) > 1e-6:
            raise InputError(
                f"links, transitions, row {number} sums to {row.sum():.7g}. Each row must be probabilities, "
                "from 0, that sum to 1."
            )
    return chances / chances.sum(axis=1, keepdims=True)

"""The loop that spends the budget. An optimiser only says where to start and what to try next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count

import numpy as np

from wayworks.common.errors import InputError, chosen
from wayworks.joints.optimisers.leader import hybrid_leader, sinusoidal_start
from wayworks.joints.optimisers.seagull_sparrow import seagull, sparrow
from wayworks.joints.optimisers.swarm import Move, Moves, Swarm


def _uniform_start(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    return rng.random(shape)


def _anywhere(swarm: Swarm, rng: np.random.Generator) -> Moves:
    for member in range(len(swarm.positions)):
        yield Move(member, rng.uniform(swarm.lower, swarm.upper))


@dataclass(frozen=True)
class Optimiser:
    """Where its members start, and how they move in a round."""

    round_of_moves: Callable[[Swarm, np.random.Generator], Moves]
    start: Callable[[np.random.Generator, tuple[int, int]], np.ndarray] = _uniform_start


OPTIMISERS = {
    "ihlbo": Optimiser(partial(hybrid_leader, towards_best=True), sinusoidal_start),
    "hlbo": Optimiser(partial(hybrid_leader, towards_best=False)),
    "soa": Optimiser(seagull),
    "ssa": Optimiser(sparrow),
    "random": Optimiser(_anywhere),
}


@dataclass(frozen=True, eq=False)
class Minimum:
    """The best position that was tried, and the best fitness after each evaluation."""

    position: np.ndarray
    fitness: float
    curve: np.ndarray


def minimise(
    objective: Callable[[np.ndarray], float],
    bounds: Sequence[tuple[float, float]],
    *,
    method: str = "ihlbo",
    members: int = 10,
    evaluations: int = 300,
    seed: int = 0,
) -> Minimum:
    """Search a box, calling the objective exactly `evaluations` times and never outside the box.

    Args:
        objective: From a position to a finite number, of which less is better.
        bounds: The least and the most of each dimension.
        method: "ihlbo", "hlbo", "soa", "ssa" or "random".
    """
    optimiser, rng = chosen(OPTIMISERS, method, "The method"), np.random.default_rng(seed)
    lower, upper = np.array(bounds, dtype=float).T
    if not (np.isfinite([lower, upper]).all() and (lower <= upper).all()):
        raise InputError("The bounds must be finite. Give each dimension as (least, most).")
    if not 2 <= members <= evaluations:
        raise InputError("A search needs at least two members, and an evaluation for each.")

    start = lower + (upper - lower) * optimiser.start(rng, (members, len(lower)))
    swarm = Swarm(
        start.copy(), np.full(members, np.inf), start[0], np.inf, lower, upper, evaluations / members
    )
    rounds = chain.from_iterable(optimiser.round_of_moves(swarm, rng) for _ in count())
    curve = np.empty(evaluations)
    for spent, move in zip(range(evaluations), chain(map(Move, count(), start), rounds), strict=False):
        position = np.clip(move.position, lower, upper)
        fitness = float(objective(position.copy()))
        if not np.isfinite(fitness):
            raise InputError(f"The objective is {fitness} at {position}. It must be finite in the bounds.")
        _record(swarm, move._replace(position=position), fitness)
        swarm.progress, curve[spent] = (spent + 1) / evaluations, swarm.best_fitness
    return Minimum(swarm.best, swarm.best_fitness, curve)


def _record(swarm: Swarm, move: Move, fitness: float) -> None:
    swarm.last_fitness = fitness
    if move.member is not None and (fitness < swarm.fitness[move.member] or not move.only_if_better):
        swarm.positions[move.member], swarm.fitness[move.member] = move.position, fitness
    if fitness < swarm.best_fitness:
        swarm.best, swarm.best_fitness = move.position, fitness

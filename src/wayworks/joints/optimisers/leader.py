"""The hybrid leader algorithm (Dehghani and Trojovský 2022), and Zhu and Wu's two changes to it."""

import numpy as np

from wayworks.joints.optimisers.swarm import Move, Moves, Swarm

_LOCAL_RADIUS = 0.2
_MAP_GAIN = 2.3
_ORBIT = (0.487, 0.9194)  # all that the map visits, unless it starts outside and collapses to zero


def sinusoidal_start(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """Points of the unit box from the map x ← 2.3 x² sin(πx): one orbit a dimension, stretched to fill it."""
    x, points = rng.uniform(*_ORBIT, shape[1]), []
    for _ in range(shape[0]):
        x = _MAP_GAIN * x**2 * np.sin(np.pi * x)
        points.append(x)
    return np.clip((np.array(points) - _ORBIT[0]) / (_ORBIT[1] - _ORBIT[0]), 0, 1)


def hybrid_leader(swarm: Swarm, rng: np.random.Generator, *, towards_best: bool) -> Moves:
    """Each member follows or flees its own leader, then searches nearby."""
    size = swarm.positions.shape[1]
    for member, x in enumerate(swarm.positions):
        leader = _leader(swarm, member, rng)
        yield Move(None, leader)
        if swarm.last_fitness < swarm.fitness[member]:
            yield Move(member, x + rng.random(size) * (leader - rng.integers(1, 3) * x))
        else:
            yield Move(member, x + rng.random(size) * (x - leader))
        nearby = x + _LOCAL_RADIUS * (1 - 2 * rng.random(size)) * (1 - swarm.progress) * x
        yield Move(member, nearby + towards_best * rng.random(size) * (swarm.best - x))


def _leader(swarm: Swarm, member: int, rng: np.random.Generator) -> np.ndarray:
    """The member, the best and a random one, each weighted by how far it beats the worst."""
    three = [member, swarm.fitness.argmin(), rng.integers(len(swarm.fitness))]
    quality = swarm.fitness.max() - swarm.fitness[three]
    return np.average(swarm.positions[three], axis=0, weights=quality if quality.any() else None)

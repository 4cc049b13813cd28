"""The seagull (Dhiman and Kumar 2019) and sparrow (Xue and Shen 2020) algorithms."""

import numpy as np

from wayworks.joints.optimisers.swarm import Move, Moves, Swarm

_PRODUCERS, _SCOUTS, _SAFE = 0.2, 0.1, 0.8
_LARGEST_EXPONENT = 50.0


def seagull(swarm: Swarm, rng: np.random.Generator) -> Moves:
    """Each member spirals down on the best position, whether or not it gains."""
    for member, x in enumerate(swarm.positions):
        pace = 2 * (1 - swarm.progress)
        distance = np.abs(pace * x + 2 * pace**2 * rng.random(len(x)) * (swarm.best - x))
        angle = rng.uniform(0, 2 * np.pi, len(x))
        spiral = np.exp(3 * angle) * angle * np.sin(angle) * np.cos(angle)
        yield Move(member, swarm.best + distance * spiral, only_if_better=False)


def sparrow(swarm: Swarm, rng: np.random.Generator) -> Moves:
    """Producers search, the others follow them or starve and fly off, and a few scouts take fright."""
    count, size = swarm.positions.shape
    ranked = np.argsort(swarm.fitness, kind="stable")
    producers, safe = max(1, round(_PRODUCERS * count)), rng.random() < _SAFE
    worst, worst_fitness = swarm.positions[ranked[-1]].copy(), swarm.fitness[ranked[-1]]
    for rank, member in enumerate(ranked, 1):
        x = swarm.positions[member]
        if rank <= producers:
            shrunk = x * np.exp(-rank / ((1 - rng.random()) * swarm.rounds))
            yield Move(member, shrunk if safe else x + rng.normal())
        elif rank > count / 2:
            yield Move(member, rng.normal() * np.exp(np.minimum((worst - x) / rank**2, _LARGEST_EXPONENT)))
        else:
            producer = swarm.positions[min(ranked[:producers], key=swarm.fitness.item)]
            yield Move(member, producer + np.mean(rng.choice([-1, 1], size) * np.abs(x - producer)))
    for member in rng.choice(count, max(1, round(_SCOUTS * count)), replace=False):
        x, lead = swarm.positions[member], swarm.fitness[member] - worst_fitness
        if swarm.fitness[member] > swarm.best_fitness:
            yield Move(member, swarm.best + rng.normal(size=size) * np.abs(x - swarm.best))
        else:
            yield Move(member, x + rng.uniform(-1, 1) * np.abs(x - worst) / (lead or 1.0))

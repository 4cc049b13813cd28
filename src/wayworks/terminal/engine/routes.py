"""Which gates each journey can use, and why none if it cannot be walked."""

from itertools import pairwise

import numpy as np

from wayworks.common.errors import InputError, quoted
from wayworks.terminal.engine.steps import Steps, serves
from wayworks.terminal.layout import Journey, Place, Terminal
from wayworks.terminal.layout.kinds import ENTRANCE, GATE


def find_routes(
    terminal: Terminal, places: list[Place], metres: np.ndarray, steps: Steps
) -> list[np.ndarray]:
    """For each journey, [from gate, to gate]: whether all classes can walk it.

    An axis has a length of 1 where the journey starts or ends at the doors.
    """
    gates = [number for number, place in enumerate(places) if place.kind == GATE]
    doors = [number for number, place in enumerate(places) if place.kind == ENTRANCE and place.facility.share]
    routes = []
    for journey, walks_m in zip(terminal.all_journeys, steps.to_target_m, strict=True):
        can_walk = np.isfinite(walks_m).all(axis=0)
        own = np.array([not journey.piers or gate.zone in journey.piers for gate in terminal.gates])
        if journey.direction == "departure":
            routes.append(can_walk[doors, :-1].all(axis=0, keepdims=True) & own)
        else:
            ends = slice(-1, None) if journey.direction == "arrival" else slice(-1)
            routes.append(can_walk[gates, ends] & own[:, None])
        if not routes[-1].any():
            raise InputError(
                f"The journey {quoted(journey.name)}: {_obstacle(terminal, journey, places, metres)}"
            )
    return routes


def _obstacle(terminal: Terminal, journey: Journey, places: list[Place], metres: np.ndarray) -> str:
    def of(process: str | None, kind: int | None = None) -> list[int]:
        return [
            n for n, place in enumerate(places) if place.process == process and kind in (None, place.kind)
        ]

    for step in journey.steps:
        for name in step.classes or terminal.passengers.classes:
            for process in filter(None, (step.process, step.on_fail)):
                if not any(serves(places[number], name) for number in of(process)):
                    return (
                        f"no facility of {quoted(process)} serves the class {quoted(name)}. Add it to one's "
                        "classes, or give the step the classes that take it."
                    )
    doors, gates = ("an entrance", of(None, ENTRANCE)), ("a gate", of(None, GATE))
    start, end = (doors if journey.direction == side else gates for side in ("departure", "arrival"))
    for chain in (journey.steps, [step for step in journey.steps if not step.optional]):
        reached = start[1]
        for (before, _), (name, numbers) in pairwise(
            [start, *((quoted(s.process), of(s.process)) for s in chain), end]
        ):
            if not (reached := [each for each in numbers if np.isfinite(metres[reached, each]).any()]):
                return (
                    f"nobody can walk from {before} to {name}. Check the order of its steps and the "
                    "walkways. From a landside zone with a process that all must pass, only those served "
                    "there go on."
                )
    return "some cannot walk it. Check the walkways from each entrance, to each step, and to its piers."

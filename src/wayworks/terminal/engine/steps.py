"""Journeys as one table of steps, and how far each place leaves a party from its journey's end."""

from dataclasses import dataclass

import numpy as np

from wayworks.terminal.behaviour.states import AIRSIDE, TO_CHECK_IN, TO_SECURITY
from wayworks.terminal.engine.records import STEP
from wayworks.terminal.layout import Journey, Place, Terminal
from wayworks.terminal.layout.journeys import Step
from wayworks.terminal.layout.kinds import ENTRANCE, GATE, QUEUE


@dataclass(frozen=True)
class Steps:
    """A journey's rows are its steps, its end, and then those that only a failure leads to.

    A target is a gate, by its number among them, or else the way out, which comes last.
    """

    table: np.ndarray  # STEP
    firsts: np.ndarray  # [journey]: its first row
    onward_m: np.ndarray  # [class, a step's `onward_row` + place, target]: see `_Journey.onward_m`
    to_target_m: np.ndarray  # [journey, class, place, target]: the whole journey's walk, or infinity


def compile_steps(terminal: Terminal, places: list[Place], metres: np.ndarray) -> Steps:
    """For all of a terminal's journeys."""
    classes = list(terminal.passengers.classes) or [""]
    tables, onward_m, to_target_m = [], [[] for _ in classes], []
    for journey in terminal.all_journeys:
        compiled = _Journey(terminal, journey, places, metres)
        table = compiled.table()
        for field in ("next", "on_fail"):
            table[field] += sum(map(len, tables))
        sizes = table["last"] - table["first"]
        table["onward_row"] = sum(map(len, onward_m[0])) + sizes.cumsum() - sizes - table["first"]
        tables.append(table)
        walks = [compiled.walks_m(name) for name in classes]
        for own, (rows, _) in zip(onward_m, walks, strict=True):
            own.extend(rows)
        to_target_m.append([whole for _, whole in walks])
    return Steps(
        np.concatenate(tables),
        np.cumsum([0, *map(len, tables[:-1])]),
        np.array([np.concatenate(own) for own in onward_m], np.float32),
        np.array(to_target_m, np.float32),
    )


def serves(place: Place, name: str) -> bool:
    """Whether a process's place serves a class of passengers."""
    return not place.facility.classes or name in place.facility.classes


class _Journey:
    """One journey's rows, numbered from 0."""

    def __init__(self, terminal: Terminal, journey: Journey, places: list[Place], metres: np.ndarray) -> None:
        self.terminal, self.journey, self.places, self.metres = terminal, journey, places, metres
        self.end, names = len(journey.steps), [step.process for step in journey.steps]
        self.steps: list[Step | None] = [*journey.steps, None]
        self.next, self.on_fail = [*range(1, self.end + 1), self.end], [0] * (self.end + 1)
        for row, step in enumerate(journey.steps):
            if step.on_fail in names:
                rows = [each for each, name in enumerate(names) if name == step.on_fail]
                self.on_fail[row] = min(rows, key=lambda each: abs(each - row))
            elif step.on_fail:
                self.on_fail[row] = len(self.steps)
                self.steps.append(Step(process=step.on_fail))
                self.next.append(row + 1)
                self.on_fail.append(0)

    def range(self, row: int) -> range:
        """Its places, which are consecutive. A gate is not chosen, so there are none for boarding."""
        step, leaves = self.steps[row], self.journey.direction == "arrival"
        numbers = [
            number
            for number, place in enumerate(self.places)
            if (place.process == step.process if step else leaves and place.kind == ENTRANCE)
        ]
        return range(numbers[0], numbers[-1] + 1) if numbers else range(0)

    def table(self) -> np.ndarray:
        table, habits = np.zeros(len(self.steps), STEP), self.terminal.passengers
        processes = [process.name for process in self.terminal.processes]
        for row, (record, step) in enumerate(zip(table, self.steps, strict=True)):
            places, boards = self.range(row), not step and self.journey.direction != "arrival"
            record["first"], record["last"] = places.start, places.stop
            record["next"], record["on_fail"] = self.next[row], self.on_fail[row]
            record["fail_share"], record["bit"] = step.fail_share if step else 0, (row < self.end) << row
            record["kind"] = QUEUE if step else GATE if boards else ENTRANCE
            record["destination"] = processes.index(step.process) if step else len(processes) + boards
            record["stage"] = AIRSIDE if boards else self._stage(row)
            record["margin_s"] = 60 * (habits.go_to_gate_min if boards else habits.hurry_min)
        return table

    def _stage(self, row: int) -> int:
        """A behaviour tells the last process on landside, and those after it, from any before."""
        zones = self.terminal.zones
        later = [self.places[each] for after in range(self.next[row], self.end) for each in self.range(after)]
        is_early = any(zones[place.zone].area == "landside" for place in later)
        return TO_CHECK_IN if is_early or self.journey.direction == "arrival" else TO_SECURITY

    def walks_m(self, name: str) -> tuple[list[np.ndarray], np.ndarray]:
        """For one class: each row's `onward_m`, and the whole walk from each place.

        Where a party may or may not need a step, it must be able to go on either way. Only the last step
        weighs the walk that follows; earlier ones rule out the dead ends.
        """
        gates = [number for number, place in enumerate(self.places) if place.kind == GATE]
        exits = [number for number, place in enumerate(self.places) if place.kind == ENTRANCE]
        by_way_of = {self.end: np.column_stack([self.metres[:, gates], self.metres[:, exits].min(axis=1)])}
        onward = {self.end: np.zeros((len(self.range(self.end)), len(gates) + 1))}

        def from_row(row: int) -> np.ndarray:
            """[place, target], for a party that is about to take or skip that row."""
            step = self.steps[row]
            if not step or not step.optional:
                return taking(row)
            skipping = from_row(self.next[row])
            return (
                skipping if step.classes and name not in step.classes else np.maximum(skipping, taking(row))
            )

        def taking(row: int) -> np.ndarray:
            if row not in by_way_of:
                places, left_m = self.range(row), from_row(self.next[row])
                if self.on_fail[row] > row:
                    left_m = np.maximum(left_m, taking(self.on_fail[row]))
                served = np.array([serves(self.places[each], name) for each in places])
                left_m = np.where(served[:, None], left_m[places], np.inf)
                onward[row] = left_m if self.next[row] == self.end else np.where(np.isinf(left_m), np.inf, 0)
                by_way_of[row] = np.full((len(self.places), len(gates) + 1), np.inf)
                for place, own_m in zip(places, left_m, strict=True):
                    np.minimum(by_way_of[row], self.metres[:, [place]] + own_m, out=by_way_of[row])
            return by_way_of[row]

        whole_m = from_row(0)
        for row in range(len(self.steps)):
            taking(row)
        return [onward[row] for row in range(len(self.steps))], whole_m

"""Deciding a slot one device at a time, the one with most to save first. Stacked slots advance together."""

from typing import NamedTuple

import numpy as np

from wayworks.common.compiled import kernel, step
from wayworks.edge.model import LOCAL, Slot
from wayworks.edge.solver.loads import added_delays

OPTIONS = 6  # the device itself, and its best five nodes
# An option's features. Work and load are of bandwidth then CPU, and harm is the sum then the most.
SAVING, ALLOWED, _IS_LOCAL, _WORK, _LOAD, _HARM = 0, 1, 2, 3, 5, 7
_RIVALS, KNOCK_ON, _PROSPECT, _WAITING, FEATURES = range(9, 14)
_HORIZON = 1000  # waiting tasks that are looked at, so that time stays linear in a large network
_WORST_SAVING = -0.05  # that is still worth a look, since savings are estimates


class _Tasks(NamedTuple):
    """Each is (slot, turn, option), for the nodes. Times are in units of the slot's mean local delay."""

    node: np.ndarray
    alone: np.ndarray  # the saving with the node to itself
    send: np.ndarray  # square roots of the work: two tasks on a node lose twice the product of theirs
    run: np.ndarray


_Spare = tuple[np.ndarray, np.ndarray]  # room for loads, and for an option of each task


class Turns:
    """Slots part of the way through being decided."""

    def __init__(self, slots: Slot) -> None:
        self.slots, self.turn, self.unit_s = slots, 0, slots.local_s.mean(axis=1)
        (sent_s, run_s), (halved_s, _) = slots.times_alone(), slots.times_alone(share=0.5)
        alone = slots.local_s[..., None] - sent_s - run_s
        self.order = np.argsort(-alone.max(axis=2, initial=0), axis=1, kind="stable")
        node = np.argsort(-alone, axis=2, kind="stable")[..., : OPTIONS - 1]

        def arranged(each: np.ndarray) -> np.ndarray:
            return (
                np.take_along_axis(np.take_along_axis(each, node, 2), self.order[..., None], 1)
                / self.unit_s[:, None, None]
            )

        ordered = np.take_along_axis(node, self.order[..., None], 1)
        self.tasks = _Tasks(
            ordered,
            arranged(alone),
            np.sqrt(arranged(np.maximum(halved_s - sent_s, 0))),
            np.sqrt(arranged(run_s)),
        )
        self.loads = np.zeros((*slots.cpu_ghz.shape, 2))
        self.node = np.full(slots.data_mbit.shape, LOCAL)

    @property
    def done(self) -> bool:
        """Whether no waiting task could save anything."""
        return self.turn == self.order.shape[1] or not (self.tasks.alone[:, self.turn] > 0).any()

    def state(self) -> np.ndarray:
        """Features of each (slot, option) for the device whose turn it is."""
        state = np.zeros((len(self.order), OPTIONS, FEATURES), np.float32)
        state[:, 0, [ALLOWED, _IS_LOCAL]] = 1
        if not self.done:
            _describe(
                self.tasks,
                self.loads,
                self.turn,
                (np.empty_like(self.loads[0]), np.empty_like(self.order[0])),
                state,
            )
        return state

    def take(self, option: np.ndarray) -> None:
        away = np.flatnonzero(option > 0)
        place = away, self.turn, option[away] - 1
        self.node[away, self.order[away, self.turn]] = node = self.tasks.node[place]
        self.loads[away, node] += np.column_stack([self.tasks.send[place], self.tasks.run[place]])
        self.turn += 1

    def saved(self) -> np.ndarray:
        """The exact drop in total delay from the last turn, in each slot's unit."""
        device, cases = self.order[:, self.turn - 1], np.arange(len(self.order))
        added_s = added_delays(self.slots, self.node, device)
        return (
            np.where(self.node[cases, device] == LOCAL, 0, self.slots.local_s[cases, device] - added_s)
            / self.unit_s
        )


@kernel
def _describe(tasks: _Tasks, loads: np.ndarray, turn: int, spare: _Spare, state: np.ndarray) -> None:
    nodes, end = loads.shape[1], turn + _HORIZON
    for case in range(len(state)):
        own = _Tasks(tasks.node[case], tasks.alone[case], tasks.send[case], tasks.run[case])
        rows = state[case]
        own = _Tasks(own.node[:end], own.alone[:end], own.send[:end], own.run[:end])
        prospect = _prospect(own, loads[case], turn, LOCAL, spare)
        for option in range(own.node.shape[1]):
            row, load = rows[option + 1], loads[case, own.node[turn, option]]
            row[SAVING] = max(_saving(own, loads[case], turn, option), -1.0)
            if row[SAVING] > _WORST_SAVING:
                row[ALLOWED], row[_LOAD], row[_LOAD + 1] = 1, load[0], load[1]
                row[_WORK], row[_WORK + 1] = own.send[turn, option], own.run[turn, option]
                row[KNOCK_ON] = prospect - _prospect(own, loads[case], turn, option, spare)
        for waiting in range(turn + 1, len(own.node)):
            _add_harm(own, loads[case], turn, waiting, rows)
        for row in rows:
            row[_RIVALS], row[_PROSPECT] = np.log1p(row[_RIVALS]), prospect / nodes
            row[_WAITING] = np.log1p((len(own.node) - turn) / nodes)


@step
def _saving(tasks: _Tasks, loads: np.ndarray, turn: int, option: int) -> float:
    load = loads[tasks.node[turn, option]]
    return tasks.alone[turn, option] - 2 * (
        tasks.send[turn, option] * load[0] + tasks.run[turn, option] * load[1]
    )


@step
def _favourite(tasks: _Tasks, loads: np.ndarray, turn: int) -> tuple[int, float, float]:
    """The option that saves most, its saving, and the next best saving. Staying local saves nothing."""
    favourite, best, second = LOCAL, 0.0, 0.0
    for option in range(tasks.node.shape[1]):
        saving = _saving(tasks, loads, turn, option)
        if saving > best:
            favourite, best, second = option, saving, best
        else:
            second = max(second, saving)
    return favourite, best, second


@step
def _prospect(tasks: _Tasks, loads: np.ndarray, turn: int, option: int, spare: _Spare) -> float:
    """What the waiting tasks could save after this option, by the better of two quick plans."""
    return max(
        _greedy_saving(tasks, loads, turn, option, spare, True),
        _greedy_saving(tasks, loads, turn, option, spare, False),
    )


@step
def _greedy_saving(
    tasks: _Tasks, loads: np.ndarray, turn: int, option: int, spare: _Spare, in_order: bool
) -> float:
    """Each waiting task takes its favourite, and then thinks again."""
    trial, taken = spare
    for node in range(len(loads)):
        trial[node, 0], trial[node, 1] = loads[node, 0], loads[node, 1]
    _place(tasks, trial, turn, option, 1.0)
    total = 0.0
    for again in range(2):
        for place in range(turn + 1, len(tasks.node)):
            waiting = place if in_order else len(tasks.node) + turn - place
            if again and taken[waiting] != LOCAL:
                _place(tasks, trial, waiting, taken[waiting], -1.0)
                total -= _saving(tasks, trial, waiting, taken[waiting])
            taken[waiting], saving, _ = _favourite(tasks, trial, waiting)
            _place(tasks, trial, waiting, taken[waiting], 1.0)
            total += saving
    return total


@step
def _place(tasks: _Tasks, loads: np.ndarray, turn: int, option: int, sign: float) -> None:
    if option != LOCAL:
        loads[tasks.node[turn, option], 0] += sign * tasks.send[turn, option]
        loads[tasks.node[turn, option], 1] += sign * tasks.run[turn, option]


@step
def _add_harm(tasks: _Tasks, loads: np.ndarray, turn: int, waiting: int, rows: np.ndarray) -> None:
    """What one waiting task would lose if this device took its favourite node."""
    favourite, best, second = _favourite(tasks, loads, waiting)
    for option in range(tasks.node.shape[1] if favourite != LOCAL else 0):
        row = rows[option + 1]
        if tasks.node[turn, option] == tasks.node[waiting, favourite] and row[ALLOWED]:
            clash = (
                tasks.send[waiting, favourite] * tasks.send[turn, option]
                + tasks.run[waiting, favourite] * tasks.run[turn, option]
            )
            harm = min(2 * clash, best - second)
            row[_HARM], row[_HARM + 1] = row[_HARM] + harm, max(row[_HARM + 1], harm)
            row[_RIVALS] += 1

"""A queue's values as one vector, in groups that a log either tells or leaves as they were."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wayworks.terminal.engine.conditions import hour_of_week
from wayworks.terminal.queue_fit.periods import Periods, Queue

_HOURS = np.arange(168)
_WAVES = np.outer(_HOURS, [1, 2, 3]) * 2 * np.pi / 24
_PATTERNS = {  # [hour of the week, parameter]
    "hours": np.column_stack([np.cos(_WAVES), np.sin(_WAVES), np.eye(24)[_HOURS % 24]]),
    "week": np.eye(56)[_HOURS // 3],
}


@dataclass(frozen=True)
class Group:
    """Normal priors, and limits. Factors are fitted as their logarithms."""

    means: Any
    deviations: Any
    lowest: Any = -4.0
    highest: Any = 4.0
    in_queue: bool = False  # whether it acts on the queue, and not on the fixed delay


def list_groups(periods: Periods, prior: Queue) -> dict[str, Group]:
    """Those that a log has the columns for."""
    classes = np.zeros(len(periods.classes))
    groups = {
        "service": Group([np.log(prior.service_s)], 1.0, 0, np.log(3600), in_queue=True),
        "delay": Group([prior.fitted.delay_min], 20.0, 0, 240),
        # Staff are added when it is busy, so a log understates what they do. Hence the power's firm prior.
        "load": Group([0.8, 1.0], [0.08, 1.0], [0.3, 0], [1, 10], in_queue=True),
        "hours": Group(np.zeros(30), [0.3] * 6 + [0.15] * 24, -1, 1),
    }
    if periods.by_flight:
        groups["lag"] = Group([30.0], 15.0, 0, 60, in_queue=True)
    if periods.shares.std(axis=0).max() > 1e-6:
        groups["service_by_class"] = Group(classes, 1.0, -2, 2, in_queue=True)
        groups["delay_by_class"] = Group(classes, 1.0, -2, 2)
    if np.ptp(periods.days) >= 13:
        groups["week"] = Group(np.zeros(56), 0.1, -1, 1)
    return groups


class Parameters:
    """Some groups, laid end to end. The values of all others are those of `base`."""

    def __init__(self, groups: dict[str, Group], base: Queue, periods: Periods) -> None:
        self.groups, self.base, self.classes = groups, base, periods.classes
        ends = np.cumsum([len(group.means) for group in groups.values()])
        self.places = {
            name: slice(end - len(group.means), end)
            for (name, group), end in zip(groups.items(), ends, strict=True)
        }
        self.means, self.deviations, self.lowest, self.highest, self.in_queue = (
            np.concatenate([np.broadcast_to(getattr(each, key), len(each.means)) for each in groups.values()])
            for key in ("means", "deviations", "lowest", "highest", "in_queue")
        )
        self.mix = periods.mean(periods.shares)
        self.usual = {
            "usual_servers": max(periods.mean(periods.servers), 1),
            "usual_wait_min": periods.mean(periods.wait_min),
        }
        self.patterns = np.zeros((168, len(self.means)))  # their effect on the logarithm of each hour's delay
        usual_hours = hour_of_week(periods.start_min // 60)
        for name in _PATTERNS.keys() & groups.keys():
            self.patterns[:, self.places[name]] = _PATTERNS[name] - periods.mean(_PATTERNS[name][usual_hours])

    def split(self, vector: np.ndarray) -> dict[str, np.ndarray]:
        return {name: vector[place] for name, place in self.places.items()}

    def joined(self, values: dict[str, np.ndarray]) -> np.ndarray:
        """A group with no values takes its prior's means."""
        return np.concatenate(
            [np.asarray(values.get(name, each.means), float) for name, each in self.groups.items()]
        )

    def queue(self, vector: np.ndarray) -> Queue:
        """The classes' factors have a mean of 1 over the log's passengers."""
        values, changes = self.split(vector), {}
        for name, key in (("delay", "delay_min"), ("lag", "log_lag_min")):
            if name in values:
                changes[key] = values[name][0]
        if "service" in values:
            changes["service_s"] = np.exp(values["service"][0])
        if "load" in values:
            changes |= {**self.usual, "server_power": values["load"][0], "speed_up": values["load"][1]}
        for name in values.keys() & {"service_by_class", "delay_by_class"}:
            factors = np.exp(values[name]) / (np.exp(values[name]) @ self.mix)
            changes[name] = getattr(self.base.fitted, name) | dict(zip(self.classes, factors, strict=True))
        if values.keys() & _PATTERNS.keys():
            by_day = np.exp(self.patterns @ vector).reshape(7, 24)
            changes["delay_by_hour"] = by_day[: 7 if "week" in values else 1].tolist()
        return self.base.changed(**changes)

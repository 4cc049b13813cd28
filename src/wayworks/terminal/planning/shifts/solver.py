"""Whole numbers of people: a bound from the relaxation with cuts, a dive, and branch and bound where it pays.

If the staff cannot meet the needs, it first finds the least shortfall, and then the least cost of that.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wayworks.terminal.planning.shifts.cuts import violated_cuts
from wayworks.terminal.planning.shifts.highs import Relaxation, branch_and_bound
from wayworks.terminal.planning.shifts.needs import Needs
from wayworks.terminal.planning.shifts.programme import Programme
from wayworks.terminal.planning.shifts.rostering import Rostering

_FEW_DUTIES = 300  # up to here, the least cost is sought whatever gap is asked for
_MOST_DUTIES = 2000  # beyond this, branch and bound takes only one pool's day at a time
_MOST_NODES, _MOST_NODES_IN_A_BLOCK = 500, 20
_WHOLE = 1e-5


@dataclass(frozen=True, kw_only=True)
class Solution:
    """The duties that are worked, and the servers that they open."""

    worked: np.ndarray  # [duty]
    servers: list[np.ndarray]  # for each place's day
    objective: float  # the cost, with what breaks ties
    bound: float  # no roster that meets as much of the needs costs less
    shortfall_gap: float | None = None  # if it is short: by what share another might be less so
    binding: tuple[str, ...] = ()  # the keys of the limits that make it short

    @property
    def gap(self) -> float:
        return _gap(self.objective, self.bound)


class Solver:
    """For needs that may grow from one call to the next. A block is a pool's day, or a lone place's."""

    def __init__(self, rostering: Rostering, needs: Sequence[Needs]) -> None:
        self.rostering, self.programme = rostering, Programme(rostering, needs)
        self.linear, self.relaxation = self.programme.linear, Relaxation(self.programme.linear)
        self.servers = np.concatenate(self.programme.servers)
        self.whole = np.isin(np.arange(len(self.linear.cost)), [*self.programme.worked, *self.servers])

    def solve(
        self, needs: Sequence[Needs], *, gap: float | None = None, before: Solution | None = None
    ) -> Solution:
        """The blocks of `before` that still meet the needs are kept, unless a `gap` calls for better."""
        programme = self.programme
        programme.set_needs(needs)
        programme.allow_shortfall(0)
        if found := self._minimise(needs, gap, before):
            return self._solution(*found)
        programme.minimise_shortfall()
        self.relaxation.reset()
        values, bound = self._minimise(needs, gap, before, self._completed(self.rostering.published)) or (
            None,
            0,
        )
        assert values is not None
        short = {"shortfall_gap": _gap(self.linear.cost @ values, bound), "binding": self._binding(needs)}
        programme.allow_shortfall(values[programme.shortfall] + 1e-7)
        return self._solution(*self._minimise(needs, gap, None, values), **short)

    def _minimise(
        self,
        needs: Sequence[Needs],
        gap: float | None,
        before: Solution | None,
        start: np.ndarray | None = None,
    ) -> tuple[np.ndarray, float] | None:
        """The best values that are found, from any `start`, and a bound."""
        if (relaxed := self._with_cuts(needs)) is None:
            return None
        bound = float(self.linear.cost @ relaxed)
        found = [self._dive_from(before, needs) if before else None]
        if found[0] is None or (gap is not None and _gap(self.linear.cost @ found[0], bound) > gap):
            self.relaxation.reset()
            found.append(self._dive())
        best = min(
            (each for each in (*found, start) if each is not None), key=self.linear.cost.dot, default=None
        )
        if best is None:
            return None
        return (best, bound) if gap is None else self._improve(best, bound, gap)

    def _with_cuts(self, needs: Sequence[Needs]) -> np.ndarray | None:
        self.relaxation.reset()
        while (values := self.relaxation.solve()) is not None:
            cuts = [cut for each in enumerate(needs) for cut in violated_cuts(self.programme, *each, values)]
            if not cuts:
                break
            for cut in cuts:
                self.relaxation.add_row(*cut)
        return values

    def _dive_from(self, before: Solution, needs: Sequence[Needs]) -> np.ndarray | None:
        programme = self.programme
        pairs = zip(programme.servers, needs, before.servers, strict=True)
        failing = [
            programme.blocks[columns[0]] for columns, own, servers in pairs if own.is_short(servers).any()
        ]
        values = np.zeros(len(self.whole))
        values[programme.worked], values[self.servers] = before.worked, np.concatenate(before.servers)
        kept = np.flatnonzero(self.whole & ~np.isin(programme.blocks, failing))
        self.relaxation.bound(kept, values[kept], values[kept])
        return self._dive()

    def _dive(self) -> np.ndarray | None:
        """Servers go first. Shifts with a limit on their share go last, as fewer of them always keep it."""
        worked, shifts = self.programme.worked, self.rostering.workplace.staff.shifts
        is_limited = np.array([each.most_share < 1 for each in shifts])[self.rostering.duties["shift"]]
        if (values := self._round(self.servers)) is None:
            return None
        self.relaxation.bound(self.servers, values[self.servers], values[self.servers])
        if (values := self._round(worked, is_limited)) is not None:
            return values
        self.relaxation.release(self.servers)  # whole people cannot cover those servers
        values = self._round(worked, is_limited)
        return None if values is None else self._completed(values[worked].astype(int))

    def _completed(self, worked: np.ndarray) -> np.ndarray | None:
        """Every column's value, with these duties."""
        servers = self.rostering.opened(worked, [self.linear.lower[each] for each in self.programme.servers])
        for columns, values in ((self.programme.worked, worked), (self.servers, np.concatenate(servers))):
            self.relaxation.bound(columns, values, values)
        return self.relaxation.solve()

    def _round(self, columns: np.ndarray, is_last: np.ndarray | bool = False) -> np.ndarray | None:
        """In each block, round up the column that is nearest to that, solve again, and repeat."""
        values, blocks = self.relaxation.solve(), self.programme.blocks[columns]
        while values is not None:
            fractions = values[columns] - np.floor(values[columns] + _WHOLE)
            is_open = fractions > _WHOLE
            if not is_open.any():
                values[columns] = values[columns].round()
                break
            order = np.flatnonzero(sooner if (sooner := is_open & np.logical_not(is_last)).any() else is_open)
            order = order[np.argsort(-fractions[order], kind="stable")]
            picked = columns[order[np.sort(np.unique(blocks[order], return_index=True)[1])]]
            values = self._branch(picked, values[picked])
        return values

    def _branch(self, columns: np.ndarray, fractional: np.ndarray) -> np.ndarray | None:
        """Round them all up or, if that is infeasible, only the first: up, or else down."""
        relaxation = self.relaxation
        lower, upper = relaxation.lower[columns], relaxation.upper[columns]
        is_first = np.arange(len(columns)) == 0
        for bounds in (
            (np.ceil(fractional), upper),
            (np.where(is_first, np.ceil(fractional), lower), upper),
            (lower, np.where(is_first, np.floor(fractional), upper)),
        ):
            relaxation.bound(columns, *bounds)
            if (values := relaxation.solve()) is not None:
                return values
        relaxation.bound(columns, lower, upper)
        return None

    def _improve(self, values: np.ndarray, bound: float, gap: float) -> tuple[np.ndarray, float]:
        """Block by block and then, unless it is too large, all at once."""
        blocks, duties = self.programme.blocks, len(self.rostering.duties)
        gap *= duties > _FEW_DUTIES
        numbers = np.unique(blocks)
        parts = [(blocks == each, 0.0, _MOST_NODES_IN_A_BLOCK) for each in numbers if duties > _FEW_DUTIES]
        for free, asked, nodes in parts + [(blocks >= 0, gap, _MOST_NODES)] * (duties <= _MOST_DUTIES):
            if _gap(self.linear.cost @ values, bound) <= gap + 1e-9:
                break
            values, own_bound = branch_and_bound(
                self.linear, self.whole, values, free, gap=asked, most_nodes=nodes
            )
            bound = max(bound, own_bound) if free.all() else bound
        return values, bound

    def _binding(self, needs: Sequence[Needs]) -> tuple[str, ...]:
        self._with_cuts(needs)
        prices = abs(self.relaxation.prices())
        return tuple(key for key, rows in self.programme.limit_rows.items() if (prices[rows] > 0.01).any())

    def _solution(self, values: np.ndarray, bound: float, **short: object) -> Solution:
        worked = values[self.programme.worked].round().astype(int)
        chosen = [values[each].round().astype(int) for each in self.programme.servers]
        objective = float(self.linear.cost @ values)
        servers = self.rostering.opened(worked, chosen)
        return Solution(worked=worked, servers=servers, objective=objective, bound=bound, **short)


def _gap(objective: float, bound: float) -> float:
    return max(1 - bound / objective, 0) if objective > 1e-9 else 0

"""The cheapest shifts for some needs: a bound from the relaxation, a dive, and branch and bound if need be.

If the staff cannot meet the needs, it first seeks the least shortfall, and then the least cost of that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wayworks.terminal.planning.shifts.cuts import violated_cuts
from wayworks.terminal.planning.shifts.dive import ALWAYS_UP, WHOLE, Dive
from wayworks.terminal.planning.shifts.highs import Found, Relaxation, branch_and_bound
from wayworks.terminal.planning.shifts.needs import Needs
from wayworks.terminal.planning.shifts.programme import Programme
from wayworks.terminal.planning.shifts.rostering import Rostering

_FEW_DUTIES = 300  # up to here, the optimum is sought whatever gap is asked for
_MOST_DUTIES = 400  # in one branch and bound
_MOST_NODES, _FEW_NODES = 500, 20  # for so few duties, and for more
_RELUCTANCES = (2, 5, 20, 1)  # of the dives under a limit, where what one place gains another loses
_SHORTFALL_GAP, _NO_GAP = 0.02, 1e-6


@dataclass(frozen=True, kw_only=True)
class Solution:
    """The duties that are worked, and the servers that they open."""

    worked: np.ndarray  # [duty]
    servers: list[np.ndarray]  # for each place's day
    objective: float  # the cost in hours at the lowest rate, with that of moves and changes
    bound: float  # no roster that meets as much of the needs has less
    shortfall_gap: float | None = None  # if it is short: by what share another might be less so
    binding: tuple[str, ...] = ()  # the keys of the limits that make it short


class Solver:
    """For needs that may grow from one call to the next. A block is a pool's day, or a lone place's."""

    def __init__(self, rostering: Rostering, needs: Sequence[Needs]) -> None:
        self.rostering, self.programme = rostering, Programme(rostering, needs)
        self.linear, self.relaxation = self.programme.linear, Relaxation(self.programme.linear)
        self.whole = np.zeros(len(self.linear.cost), bool)
        self.whole[self.programme.worked] = self.whole[self.programme.all_servers] = True

    def solve(
        self, needs: Sequence[Needs], *, gap: float | None = None, before: Solution | None = None
    ) -> Solution:
        """The blocks of `before` that still meet the needs are kept, unless a `gap` calls for better."""
        programme = self.programme
        programme.set_needs(needs)
        programme.allow_shortfall(0)
        if cheapest := self._minimise(needs, gap, before):
            return self._solution(cheapest)
        programme.minimise_shortfall()
        self.relaxation.reset()
        unchanged = Dive(programme, self.relaxation).completed(self.rostering.published)
        best = self._minimise(needs, gap and max(gap, _SHORTFALL_GAP), before, unchanged)
        assert best, "what is published keeps every rule"
        shortfall_gap, binding = (
            gap_of(self._cost(best.values), best.bound),
            self._binding(needs, best.values),
        )
        programme.allow_shortfall(best.values[programme.shortfall] + 1e-7)
        cheapest = self._minimise(needs, gap, None, best.values) or Found(best.values, 0)
        return replace(self._solution(cheapest), shortfall_gap=shortfall_gap, binding=binding)

    def _minimise(
        self,
        needs: Sequence[Needs],
        gap: float | None,
        before: Solution | None,
        best: np.ndarray | None = None,
    ) -> Found | None:
        """No worse than any values that are `best` so far. With no gap, the first dive that works will do."""
        if (relaxed := self._with_cuts(needs)) is None:
            return None
        bound, reduced_costs = self._cost(relaxed), self.relaxation.reduced_costs()
        for values in self._dives(needs, before):
            if best is None or self._cost(values) < self._cost(best) - _NO_GAP:
                best = values
            if gap is None or gap_of(self._cost(best), bound) <= gap:
                break
        if best is None:
            return None
        return Found(best, bound) if gap is None else self._improve(Found(best, bound), reduced_costs, gap)

    def _with_cuts(self, needs: Sequence[Needs]) -> np.ndarray | None:
        self.relaxation.reset()
        while (values := self.relaxation.solve()) is not None:
            cuts = [cut for each in enumerate(needs) for cut in violated_cuts(self.programme, *each, values)]
            if not cuts:
                break
            for cut in cuts:
                self.relaxation.add_row(*cut)
        return values

    def _dives(self, needs: Sequence[Needs], before: Solution | None) -> Iterator[np.ndarray]:
        reluctances = _RELUCTANCES if self.programme.minimises_shortfall else (ALWAYS_UP, *_RELUCTANCES[:2])
        if before:
            self._keep(before, needs)
        for reluctance in (reluctances[0], *reluctances) if before else reluctances:
            if (values := Dive(self.programme, self.relaxation, reluctance).run()) is not None:
                yield values
            self.relaxation.reset()

    def _keep(self, before: Solution, needs: Sequence[Needs]) -> None:
        """Fix the blocks that meet their needs."""
        programme, values = self.programme, np.zeros(len(self.whole))
        is_short = [own.is_short(servers).any() for own, servers in zip(needs, before.servers, strict=True)]
        failing = programme.blocks[[each[0] for each in programme.servers]][is_short]
        values[programme.worked], values[programme.all_servers] = (
            before.worked,
            np.concatenate(before.servers),
        )
        kept = np.flatnonzero(self.whole & ~np.isin(programme.blocks, failing))
        self.relaxation.bound(kept, values[kept], values[kept])

    def _improve(self, found: Found, reduced_costs: np.ndarray, gap: float) -> Found:
        """Branch and bound on one part after another, among the duties of least reduced cost.

        One whose reduced cost is above the gap is in no better roster. If only such are left out, a search
        of the whole programme also bounds it.
        """
        (values, bound), worked = found, self.programme.worked
        gap, nodes = (0, _MOST_NODES) if len(worked) <= _FEW_DUTIES else (gap, _FEW_NODES)
        for part in self._parts(values):
            objective = self._cost(values)
            if gap_of(objective, bound) <= gap + _NO_GAP:
                break
            useful = worked[part[worked] & (reduced_costs[worked] < objective - found.bound)]
            free = part.copy()
            free[worked] &= values[worked] > 0
            free[useful[np.argsort(reduced_costs[useful], kind="stable")[:_MOST_DUTIES]]] = True
            asked = gap if part.all() else gap / 4
            values, own = branch_and_bound(self.linear, self.whole, values, free, gap=asked, most_nodes=nodes)
            if part.all() and free[useful].all():
                bound = max(bound, min(own, self._cost(values)))
        return Found(values, bound)

    def _parts(self, values: np.ndarray) -> list[np.ndarray]:
        """[column] for each: all the blocks, or those that are short; and then the whole of a single day."""
        programme, blocks = self.programme, self.programme.blocks
        numbers = np.unique(blocks)
        if len(programme.worked) <= _FEW_DUTIES or len(numbers) == 1:
            return [blocks >= 0]
        if programme.minimises_shortfall:
            numbers = np.unique(blocks[programme.shortfall][values[programme.shortfall] > WHOLE])
        return [blocks == each for each in numbers] + [blocks >= 0] * (
            len(self.rostering.workplace.midnights) == 2
        )

    def _binding(self, needs: Sequence[Needs], values: np.ndarray) -> tuple[str, ...]:
        """The limits that have a price or, if only whole people are too few, that leave no crew to spare."""
        self._with_cuts(needs)
        limits, most = self.programme.limit_rows, self.linear.most
        crew = max(each.staff_per_server for each in self.rostering.workplace.posts)
        is_priced = abs(self.relaxation.prices()) > 0.01
        is_reached = (most > 0) & (self.linear.matrix() @ values > np.minimum(most - crew, 0.95 * most))
        priced, reached = (
            [key for key in limits if each[limits[key]].any()] for each in (is_priced, is_reached)
        )
        return tuple(priced or reached)

    def _cost(self, values: np.ndarray) -> float:
        return float(self.linear.cost @ values)

    def _solution(self, found: Found) -> Solution:
        worked = found.values[self.programme.worked].round().astype(int)
        chosen = [found.values[each].round().astype(int) for each in self.programme.servers]
        servers, objective = self.rostering.opened(worked, chosen), self._cost(found.values)
        return Solution(worked=worked, servers=servers, objective=objective, bound=found.bound)


def gap_of(objective: float, bound: float) -> float:
    """By what share a solution might be bettered."""
    return max(1 - bound / objective, 0) if objective > 1e-3 else 0

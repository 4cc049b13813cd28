"""From the relaxation to whole numbers: round a few columns, solve again, and repeat."""

from dataclasses import dataclass

import numpy as np

from wayworks.terminal.planning.shifts.highs import Relaxation
from wayworks.terminal.planning.shifts.programme import Programme

WHOLE = 1e-5
ALWAYS_UP = 1 / WHOLE**2


@dataclass(frozen=True)
class Dive:
    """It leaves its bounds on the relaxation. Rounding down counts as `reluctance` times as far as it is."""

    programme: Programme
    relaxation: Relaxation
    reluctance: float = ALWAYS_UP

    def run(self) -> np.ndarray | None:
        """Servers go first. Shifts with a limit on their share go last, as fewer of them always keep it."""
        rostering, worked, servers = (
            self.programme.rostering,
            self.programme.worked,
            self.programme.all_servers,
        )
        shares = np.array([each.most_share for each in rostering.workplace.staff.shifts])
        is_limited = shares[rostering.duties["shift"]] < 1
        if (values := self._round(servers)) is None:
            return None
        self.relaxation.bound(servers, values[servers], values[servers])
        if (values := self._round(worked, is_limited)) is not None:
            return values
        self.relaxation.release(servers)  # whole people cannot cover those
        values = self._round(worked, is_limited)
        return None if values is None else self.completed(values[worked].astype(int))

    def completed(self, worked: np.ndarray) -> np.ndarray | None:
        """Every column's value, with these duties."""
        programme = self.programme
        servers = programme.rostering.opened(
            worked, [programme.linear.lower[each] for each in programme.servers]
        )
        for columns, values in ((programme.worked, worked), (programme.all_servers, np.concatenate(servers))):
            self.relaxation.bound(columns, values, values)
        return self.relaxation.solve()

    def _round(self, columns: np.ndarray, is_last: np.ndarray | bool = False) -> np.ndarray | None:
        """Each step takes, in each block, the column that is nearest to whole."""
        values, blocks = self.relaxation.solve(), self.programme.blocks[columns]
        while values is not None:
            fractions = values[columns] - np.floor(values[columns] + WHOLE)
            if not (is_open := fractions > WHOLE).any():
                values[columns] = values[columns].round()
                break
            up, down = 1 - fractions, self.reluctance * fractions
            order = np.flatnonzero(sooner if (sooner := is_open & np.logical_not(is_last)).any() else is_open)
            order = order[np.argsort(np.minimum(up, down)[order], kind="stable")]
            picked = order[np.sort(np.unique(blocks[order], return_index=True)[1])]
            values = self._branch(columns[picked], values[columns[picked]], (up <= down)[picked])
        return values

    def _branch(self, columns: np.ndarray, fractional: np.ndarray, goes_up: np.ndarray) -> np.ndarray | None:
        """Round them all or, if that is infeasible, only the first: as asked, or else the other way."""
        relaxation, is_first = self.relaxation, np.arange(len(columns)) == 0
        lower, upper = relaxation.lower[columns], relaxation.upper[columns]
        for rounded, up in ((True, goes_up), (is_first, goes_up), (is_first, ~goes_up)):
            raised = np.where(rounded & up, np.ceil(fractional), lower)
            relaxation.bound(columns, raised, np.where(rounded & ~up, np.floor(fractional), upper))
            if (values := relaxation.solve()) is not None:
                return values
        relaxation.bound(columns, lower, upper)
        return None

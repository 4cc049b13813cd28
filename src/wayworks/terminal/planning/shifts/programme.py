"""One programme for shifts and servers: those on duty cover the servers, and the servers meet the needs."""

from collections.abc import Iterator, Sequence

import numpy as np

from wayworks.common.errors import quoted
from wayworks.terminal.planning.shifts.duties import NEW, work_spells
from wayworks.terminal.planning.shifts.linear import Linear
from wayworks.terminal.planning.shifts.needs import Needs
from wayworks.terminal.planning.shifts.rostering import PlaceDay, Rostering
from wayworks.terminal.planning.staff import Limits

_MOVE_COST = 1e-4  # of a duty's: it only breaks ties
_CHANGE_COST = 0.03  # of a published duty's, for the trouble of changing it
_STRANDED_H = 2  # finding a place closed counts as so long a wait
_SERVER_COST = 1e-6  # of a paid hour, so that the relaxation opens none that are not needed
_COST_WHEN_SHORT = 1e-4  # of a paid hour, against one that a passenger waits too long


class Programme:
    """Its first columns are how many times each duty is `worked`."""

    def __init__(self, rostering: Rostering, needs: Sequence[Needs]) -> None:
        self.rostering, self.linear = rostering, Linear()
        duties, linear = rostering.duties, self.linear
        ties = np.where(duties["group"] == NEW, _MOVE_COST * (duties["to"] != duties["place"]), _CHANGE_COST)
        self._costs = duties["cost"] * duties["staff"] * (1 + ties * (rostering.published == 0))
        self.worked = linear.columns(len(duties))
        self.blocks = self._block(duties["place"], rostering.workplace.day_of(duties["start"]).clip(0))
        self.servers, self.run_shortfall, self.limit_rows = [], [], {}
        self.shortfall, self._waits_h, self._runs = np.empty(0, int), np.empty(0), []
        for each, own in zip(rostering.place_days, needs, strict=True):
            servers = linear.columns(
                len(each.begun), cost=_SERVER_COST, lower=own.most * each.begun, upper=own.most
            )
            self.servers.append(servers)
            self._meet_runs(servers, own)
            self._limit_backlog(servers, own)
            self._strand_nobody(servers, own)
            self._stay_open(servers, each)
            added = np.full(len(linear.cost) - len(self.blocks), self._block(each.place, each.day))
            self.blocks = np.append(self.blocks, added)
        for place in range(len(rostering.workplace.posts)):
            self._cover(place)
        self._keep_groups()
        self._keep_shares()
        for name, limits, members in self._limited():
            self._keep_limits(name, limits, members)

    def allow_shortfall(self, most: np.ndarray | float) -> None:
        """Minimise the cost, in hours at the lowest rate, with at most so much in each shortfall column."""
        linear, staff = self.linear, self.rostering.workplace.staff
        linear.cost[self.worked] = self._costs / min(map(staff.hourly_cost, staff.shifts))
        linear.cost[self.shortfall], linear.upper[self.shortfall] = 0, most

    def minimise_shortfall(self) -> None:
        """The cost then only breaks ties."""
        self.allow_shortfall(np.inf)
        self.linear.cost[self.worked] *= _COST_WHEN_SHORT
        self.linear.cost[self.shortfall] = self._waits_h

    @property
    def minimises_shortfall(self) -> bool:
        return bool(self.linear.cost[self.shortfall].any())

    @property
    def all_servers(self) -> np.ndarray:
        return np.concatenate(self.servers)

    def set_needs(self, needs: Sequence[Needs]) -> None:
        """Only right sides change, so a solver can go on from where it was."""
        for (rows, within), own in zip(self._runs, needs, strict=True):
            self.linear.least[rows] = np.where(own.least > 0, own.least / 60, -np.inf)[within]

    def _meet_runs(self, servers: np.ndarray, needs: Needs) -> None:
        """Rows are in server-hours. A run that is short counts for as many people as come at its end."""
        linear, back = self.linear, np.arange(needs.work.shape[1])
        within = (back <= np.arange(len(servers))[:, None]) & (needs.work > 0) | (back == 0)
        ends, before = np.nonzero(within)
        rows = linear.rows(len(ends))
        for each in back:
            periods = ends[before >= each] - each
            linear.add(rows[before >= each], servers[periods], needs.lengths_min[periods] / 60)
        load = np.clip(needs.work[:, 0] / needs.lengths_min, 0.01, 1)
        self.run_shortfall.append(self._shortfall(needs, load))
        linear.add(rows, self.run_shortfall[-1][ends], 1)
        self._runs.append((rows, within))

    def _limit_backlog(self, servers: np.ndarray, needs: Needs) -> None:
        """The queue is what is allowed of it, and any excess."""
        linear, count = self.linear, len(servers)
        rows = linear.rows(count, least=needs.steady_work / 60)
        linear.add(rows, servers, needs.lengths_min / 60)
        for part in (linear.columns(count, upper=needs.backlog_limit / 60), self._shortfall(needs, 1)):
            linear.add(rows, part, 1)
            linear.add(rows[1:], part[:-1], -1)

    def _strand_nobody(self, servers: np.ndarray, needs: Needs) -> None:
        """Those who find a place closed may miss their flight, and so count for more than their wait."""
        rows = self.linear.rows(len(servers), least=np.minimum(needs.fewest, 1))
        closed = self._shortfall(needs, _STRANDED_H * needs.steady_work / needs.lengths_min)
        self.linear.add(rows, [servers, closed], 1)

    def _shortfall(self, needs: Needs, weight: np.ndarray | float) -> np.ndarray:
        """Columns for work beyond a limit. Each costs the passenger-hours that it waits."""
        columns = self.linear.columns(len(needs.most))
        self.shortfall = np.append(self.shortfall, columns)
        self._waits_h = np.append(self._waits_h, weight * needs.people_per_min * needs.lengths_min)
        return columns

    def _block(self, place: np.ndarray | int, day: np.ndarray | int) -> np.ndarray:
        """A number for each day of a pool, or of a place that is in none."""
        workplace, count = self.rostering.workplace, len(self.rostering.workplace.posts)
        return (
            np.array([min([each, *workplace.partners(each)]) for each in range(count)])[place] + count * day
        )

    def _stay_open(self, servers: np.ndarray, place_day: PlaceDay) -> None:
        linear, count = self.linear, len(servers)
        periods, earlier = np.nonzero(place_day.binds)
        if len(periods):
            opened = linear.columns(count)
            openings, rows = linear.rows(count, least=0), linear.rows(count, least=0)
            linear.add(openings, [opened, servers], [[1], [-1]])
            linear.add(openings[1:], servers[:-1], 1)
            linear.add(rows, servers, 1)
            linear.add(rows[periods], opened[earlier], -1)

    def _cover(self, place: int) -> None:
        """Cover can fail first only where a period starts, or where someone stops work."""
        rostering, linear = self.rostering, self.linear
        own = [at for at, each in enumerate(rostering.place_days) if each.place == place]
        starts = np.concatenate([rostering.edges_min(rostering.place_days[at])[:-1] for at in own])
        servers = np.concatenate([self.servers[at] for at in own])
        spells = [(at == place, *edges) for at, *edges in work_spells(rostering.duties)]
        times = np.unique(
            [*starts, *np.concatenate([last[here & (first < last)] for here, first, last in spells])]
        )
        times = times[(times >= 0) & (times < rostering.workplace.midnights[-1])]
        servers = servers[np.searchsorted(starts, times, side="right") - 1]
        is_free = linear.lower[servers] < linear.upper[servers]
        times, servers, first_row = times[is_free], servers[is_free], len(linear.least)
        linear.add(
            linear.rows(len(times), least=0), servers, -rostering.workplace.posts[place].staff_per_server
        )
        for here, *edges in spells:
            first, last = (first_row + np.searchsorted(times, each[here]) for each in edges)
            linear.add_runs(first, last, self.worked[here], rostering.duties["staff"][here])

    def _keep_groups(self) -> None:
        groups, sizes = self.rostering.duties["group"], self.rostering.group_sizes
        rows = self.linear.rows(len(sizes), least=sizes, most=sizes)
        self.linear.add(rows[groups[groups != NEW]], self.worked[groups != NEW], 1)

    def _keep_shares(self) -> None:
        duties, zeros = self.rostering.duties, 0 * self.worked
        hours = (duties["end"] - duties["start"]) / 60 * (duties["start"] >= 0)
        for number, shift in enumerate(self.rostering.workplace.staff.shifts):
            if shift.most_share < 1:
                excess = hours * ((duties["shift"] == number) - shift.most_share)
                self._at_most(f"most_share of {quoted(shift.name)}", 0, zeros, zeros + 1, excess)

    def _limited(self) -> Iterator[tuple[str, Limits, np.ndarray]]:
        """Each set of limits, with words for its owner, and the duties that it counts."""
        workplace, duties = self.rostering.workplace, self.rostering.duties
        pools = np.array([each.pool for each in workplace.posts])[duties["place"]]
        yield "", workplace.staff, np.ones(len(duties), bool)
        for owners, numbers in ((workplace.staff.pools, pools), (workplace.staff.shifts, duties["shift"])):
            yield from ((f" of {quoted(each.name)}", each, numbers == at) for at, each in enumerate(owners))

    def _keep_limits(self, owner: str, limits: Limits, members: np.ndarray) -> None:
        """Less than a week has its share of a week's hours."""
        workplace, duties = self.rostering.workplace, self.rostering.duties
        days, zeros = workplace.day_of(duties["start"]), np.zeros(len(duties), int)
        if limits.most_staff is not None:
            self._at_most(f"most_staff{owner}", limits.most_staff, days, days + 1, members * (days >= 0))
        if limits.most_on_duty is not None:
            starts = np.unique(duties["start"][members])
            first, last = (np.searchsorted(starts, duties[edge]) for edge in ("start", "end"))
            self._at_most(f"most_on_duty{owner}", limits.most_on_duty, first, last, members)
        if limits.most_hours_per_week is not None:
            most = limits.most_hours_per_week * (len(workplace.midnights) - 1) / 7
            hours = (duties["end"] - duties["start"]) / 60 * members * (days >= 0)
            self._at_most(f"most_hours_per_week{owner}", most, zeros, zeros + 1, hours)

    def _at_most(self, key: str, most: float, first: np.ndarray, last: np.ndarray, each: np.ndarray) -> None:
        """Each person on a duty counts for `each` in its rows. What is published may pass the limit."""
        counts = each != 0
        first, last, each = first[counts], last[counts], each[counts] * self.rostering.duties["staff"][counts]
        size, used = last.max(initial=0) + 1, each * self.rostering.published[counts]
        published = (np.bincount(first, used, size) - np.bincount(last, used, size)).cumsum()[:-1]
        offset = len(self.linear.least)
        self.limit_rows[key] = self.linear.rows(size - 1, most=np.maximum(most, published))
        self.linear.add_runs(offset + first, offset + last, self.worked[counts], each)

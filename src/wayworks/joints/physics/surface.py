"""Which points are comparable, and which are neighbours. Only distances between points count."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

LEAST_IN_GROUP = 8

_NEIGHBOURS, _REACH = 8, 1.5  # in steps of the grid
_SAMPLED = 40


def peer_groups(points: pl.DataFrame, usable: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each group's usable rows, and the rows to compare them with: its own, or all if it has too few."""
    rows = points.select("group").with_row_index().filter(usable).group_by("group", maintain_order=True)
    groups = [each.to_numpy().astype(int) for each in rows.agg("index")["index"]]
    large = [(each, each) for each in groups if len(each) >= LEAST_IN_GROUP]
    small = [each for each in groups if len(each) < LEAST_IN_GROUP]
    return large + ([(np.sort(np.concatenate(small)), np.flatnonzero(usable))] if small else [])


@dataclass(frozen=True, eq=False)
class Surface:
    """The places that were struck. Groups whose positions overlap lie on sheets of their own."""

    sheet: np.ndarray  # of each point; -1 if it has no position
    place: np.ndarray  # of each point; repeated blows share one
    steps_m: np.ndarray  # of each sheet's grid, along x and y; NaN where it has only one line
    neighbours: np.ndarray  # of each place; -1 fills the row

    @classmethod
    def of(cls, points: pl.DataFrame) -> Self:
        sheet, positions = _sheets(points), points.select("x", "y").fill_null(0).to_numpy()
        place, steps, neighbours = np.full(len(sheet), -1), [], [np.empty((0, _NEIGHBOURS), int)]
        for number in range(sheet.max() + 1):
            rows, first = np.flatnonzero(sheet == number), place.max() + 1
            places, own = np.unique(positions[rows].round(6), axis=0, return_inverse=True)
            place[rows] = first + own
            steps.append(_grid_steps(places))
            near = _nearest(places, steps[-1])
            neighbours.append(np.where(near < len(places), first + near, -1))
        return cls(sheet, place, np.reshape(steps, (-1, 2)), np.concatenate(neighbours))

    @property
    def spacing_m(self) -> np.ndarray:
        """For each point, the shorter step of its grid. NaN if it has none."""
        return np.append(np.fmin(*self.steps_m.T), np.nan)[self.sheet]

    def around(self, values: np.ndarray) -> np.ndarray:
        """For each row, the mean of its neighbours' rows. NaN takes no part, and marks a point with none."""
        table = values.reshape(len(values), -1)
        known = (self.place >= 0) & ~np.isnan(table[:, 0])
        blows = np.bincount(self.place[known], minlength=len(self.neighbours) + 1)
        means = np.zeros((len(blows), table.shape[1]), table.dtype)  # the last row stands for no place
        np.add.at(means, self.place[known], table[known] / blows[self.place[known], None].astype(table.dtype))
        totals, counts = np.zeros_like(means), np.zeros(len(blows), table.dtype)
        for column in self.neighbours.T:
            totals[:-1] += means[column]
            counts[:-1] += blows[column] > 0
        return (totals / np.where(counts, counts, np.nan)[:, None])[self.place].reshape(values.shape)

    def regions(self, marked: np.ndarray) -> np.ndarray:
        """A number for each patch of marked points that touch, and -1 elsewhere."""
        placed = marked & (self.place >= 0)
        if not placed.any():
            return np.full(len(marked), -1)
        from scipy.sparse import coo_array, csgraph

        inside = np.zeros(len(self.neighbours) + 1, bool)
        inside[self.place[placed]] = True
        starts, columns = np.nonzero(inside[:-1, None] & inside[self.neighbours])
        links = coo_array(
            (np.ones(len(starts)), (starts, self.neighbours[starts, columns])), (len(inside),) * 2
        )
        return np.where(placed, csgraph.connected_components(links, directed=False)[1][self.place], -1)


def _sheets(points: pl.DataFrame) -> np.ndarray:
    given = pl.col("x", "y").is_not_null()
    is_whole = pl.all_horizontal(given | ~given.any().over("group"))  # a line of points may have one axis
    is_placed = points.select(pl.any_horizontal(given) & is_whole).to_series()
    placed, sheet = (
        points.filter(is_placed).with_columns(pl.col("x", "y").fill_null(0)),
        np.full(len(points), -1),
    )
    has_files = "source" in placed and placed.height >= LEAST_IN_GROUP * placed["source"].n_unique()
    key = "source" if has_files and placed["group"].n_unique() < 2 else "group"
    box = (pl.col("x").max() - pl.col("x").min()) * (pl.col("y").max() - pl.col("y").min())
    overlap = placed.height and (
        placed.select("x", "y", key).n_unique() > 1.05 * placed.select("x", "y").n_unique()
        or placed.group_by(key).agg(box)["x"].sum() > 1.5 * placed.select(box).item()
    )
    sheet[is_placed.to_numpy()] = placed[key].fill_null("").rank("dense").to_numpy() - 1 if overlap else 0
    return sheet


def _grid_steps(places: np.ndarray) -> np.ndarray:
    """The usual distance to the next place along x, and along y, from a sample of the places."""
    found: tuple[list[float], list[float]] = ([], [])
    sample = places[:: max(1, len(places) // _SAMPLED)]
    for each in sample:
        apart = np.abs(places - each)
        distances, is_along_x = np.hypot(*apart.T), apart[:, 0] >= apart[:, 1] - 1e-6
        for steps, side in zip(found, (is_along_x & (distances > 0), ~is_along_x), strict=True):
            steps += [distances[side].min()] if side.any() else []
    return np.array([np.median(each) if 2 * len(each) >= len(sample) else np.nan for each in found])


def _nearest(places: np.ndarray, steps_m: np.ndarray) -> np.ndarray:
    """Each place's neighbours. One past the last place fills the row."""
    from scipy.spatial import KDTree  # here, so that a survey with no positions starts without it

    scaled = (places - places[0]) / np.nan_to_num(np.where(np.isnan(steps_m), steps_m[::-1], steps_m), nan=1)
    return np.asarray(KDTree(scaled).query(scaled, _NEIGHBOURS + 1, distance_upper_bound=_REACH)[1])[:, 1:]

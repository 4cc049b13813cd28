"""Outlines, against hand geometry and a search over a fine grid."""

import subprocess
import sys
from math import dist, hypot

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from wayworks.common.errors import InputError
from wayworks.terminal.layout import geometry
from wayworks.terminal.layout.zones import Zone

U = ((0, 0), (100, 0), (100, 100), (80, 100), (80, 20), (20, 20), (20, 100), (0, 100))


def star(seed):
    """A random simple polygon with many inward corners."""
    random = np.random.default_rng(seed)
    angles = (np.arange(12) + random.uniform(0, 0.5, 12)) * np.pi / 6
    radii = random.uniform(6, 15, 12) + np.tile([0, 14], 6)
    return tuple(zip(radii * np.cos(angles), radii * np.sin(angles), strict=True))


@pytest.mark.parametrize("outline", [U, U[::-1], (*U, U[0]), (U[0], (50, 0), *U[1:5], *U[4:])])
def test_a_walk_bends_at_inward_corners_however_the_outline_is_listed(outline):
    points = np.array([(10, 90), (90, 90), (10, 10), (10, 90), (20, 100), (10, 105)])
    metres = geometry.distances_m(outline, points)
    leg = hypot(10, 70)
    assert metres[0] == pytest.approx([0, 2 * leg + 60, 80, 0, hypot(10, 10), 15])
    assert metres[4, 1] == pytest.approx(80 + 60 + leg)  # along the wall
    assert metres == pytest.approx(metres.T)
    assert geometry.area_m2(outline) == 5200


@pytest.mark.parametrize("seed", range(4))
def test_walks_match_a_search_over_a_grid(seed):
    floor = shapely.Polygon(star(seed))
    grid = np.mgrid[-30:30, -30:30].reshape(2, -1).T.astype(float)
    grid = np.vstack(
        [grid[shapely.contains_xy(floor.buffer(-0.01), *grid.T)], floor.buffer(-0.01).exterior.coords[1:]]
    )
    tree = KDTree(grid)
    steps = tree.sparse_distance_matrix(tree, 4, output_type="coo_matrix")
    steps.data *= shapely.covers(floor, shapely.linestrings(np.stack([grid[steps.row], grid[steps.col]], 1)))
    steps.eliminate_zeros()
    ends = np.random.default_rng(seed).choice(len(grid), 25, replace=False)
    searched = dijkstra(steps, indices=ends)[:, ends]
    metres = geometry.distances_m(star(seed), grid[ends])
    assert (metres <= searched + 1e-6).all()
    assert metres == pytest.approx(searched, rel=0.025)
    assert (metres > np.linalg.norm(grid[ends, None] - grid[ends], axis=2) + 0.5).any()


def test_the_centre_is_the_centroid_or_else_well_inside():
    assert geometry.centre(((0, 0), (30, 0), (0, 30))) == pytest.approx((10, 10))
    assert shapely.Polygon(U).buffer(-5).contains(shapely.Point(geometry.centre(U)))
    assert all(geometry.holds(star(seed), geometry.centre(star(seed))) for seed in range(20))


def test_a_wall_is_inside_and_a_courtyard_is_not():
    assert geometry.holds(U, (20, 50))
    assert not geometry.holds(U, (50, 50))
    assert geometry.holds(((0, 0), (30, 0), (0, 10)), (10, 6.7))


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (geometry.rectangle((100, 60), (30, 100)), (100, 80)),  # a shared wall
        (geometry.rectangle((110, 0), (30, 40)), (105, 20)),  # a gap
        (geometry.rectangle((-10, 100), (100, 10)), (10, 100)),  # the longer of two walls
        (geometry.rectangle((70, 60), (60, 20)), (90, 70)),  # above it
    ],
)
def test_where_zones_meet(other, expected):
    assert dist(geometry.meeting_point(U, other), expected) < 0.2
    assert dist(geometry.meeting_point(other, U), expected) < 0.2


def test_stairs_between_like_floors_are_inside_both():
    assert geometry.holds(U, geometry.meeting_point(U, U))


@pytest.mark.parametrize(
    ("polygon", "message"),
    [
        ([[0, 0], [10, 10], [10, 0], [0, 10]], r"crosses or touches itself at \[5, 5\]"),
        ([[0, 0], [5, 5], [10, 10]], "one line"),
        ([[1, 1], [1, 1], [1, 1]], "one line"),
    ],
)
def test_an_outline_that_is_no_floor_is_refused(polygon, message):
    with pytest.raises(InputError, match=message):
        Zone.of({"name": "Hall", "area": "landside", "polygon": polygon})


def test_rectangles_do_not_load_shapely():
    script = """
import sys
from wayworks.terminal import example, layout
terminal = layout.Terminal.load(example.TERMINAL)
layout.find_walks(terminal, layout.list_places(terminal))
import wayworks.terminal.api, wayworks.terminal.report.floor
sys.exit("shapely" in sys.modules or "pyproj" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

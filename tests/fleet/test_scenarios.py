"""Scenario files, leader paths and reports."""

import re

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

from benchmarks.fleet.scenarios import REFERENCE, varied
from tests.fuzzing import read_when_damaged
from wayworks import InputError, fleet
from wayworks.common.files import Upload
from wayworks.common.tables import Reading
from wayworks.fleet import example
from wayworks.fleet.model.paths import read_path

TEXT = example.REFERENCE.read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[0.02, 0.98]", "[0.2, 0.98]", "transitions, row 2 sums to 1.18"),
        ("[0.02, 0.98]", "[-0.5, 1.5]", "must be probabilities"),
        (", [0.02, 0.98]]", "]", "transitions has 1 row, and needs 2"),
        ("[[0.8], [1.2]]", "[[0.8], [1.2], [1]]", "vehicle, b has 3 rows, and needs 2"),
        ("[0, -0.5]]", "[0]]", "vehicle, a, row 2 has 1 number"),
        ("[[0.8], [1.2]]", "[[0], [0]]", "No gain can stabilise"),
        ("[3, -3]]", "[3, -3], [0, 0]]", "reaches follower 5 from the leader"),
        ("[1, 4]]", "[1, 7]]", "graph 1, link \\[1, 7\\]"),
        (
            "[[0, 2], [2, 1], [1, 3], [3, 4]],\n]\ntransitions = [[0.95, 0.05], [0.02, 0.98]]",
            "[[0, 1]],\n]\ntransitions = [[0.9, 0.1], [0, 1]]",
            "follower 2, 3 and 4 from the leader in graph 2",
        ),
        ("[1, -3],", "[1],", "start, row 3 has 1 number"),
        ("state = [1, 0.02]", "state = [1, 2, 3]", "cost, state has 3 numbers"),
        ("input_bound", "input_bounds", 'Did you mean "input_bound"'),
        ("duration_s = 25", "duration_s = 1e6", "cannot be flown"),
    ],
    ids=range(13),
)
def test_a_faulty_scenario_is_refused_with_the_place(write, old, new, message):
    with pytest.raises(InputError, match=message):
        fleet.simulate(write(TEXT.replace(old, new), "scenario.toml"))


def test_a_scenario_that_names_no_controller_gets_lqr_with_relay():
    summary = fleet.simulate(
        {
            "vehicle": {"dimensions": 2},
            "followers": {"count": 5, "start_spread": 2},
            "links": {"random_trees": 3},
        }
    ).summary
    assert (summary["controller"], summary["settled"], summary["verdict"]) == ("lqr", 59, "passes")


@pytest.mark.parametrize("gain", [-30, 1e9])
def test_a_diverging_run_says_so_and_leaves_no_nan(gain, tmp_path, show):
    result = fleet.simulate(
        REFERENCE.changed("vehicle", input_bound=None).changed(
            "controller", name="gains", gains=[[gain, gain]]
        )
    )
    assert "59 of 59 runs diverged" in str(result)
    assert result.summary["linear_loop"] == "unstable"
    folder = result.save(tmp_path / "out")
    assert not any(
        re.search(r"(?i)\b(?:nan|inf|infinity)\b", path.read_text())
        for path in folder.iterdir()
        if path.suffix != ".html"
    )
    show(result)


def motion(path, times):
    return path.at(np.asarray(times, float), repeat=False)


def test_crazyswarms_polynomials_are_evaluated_as_written(real_data):
    file = real_data / "fleet" / "crazyswarm2_figure8.csv"
    pieces = np.loadtxt(file, delimiter=",", skiprows=1, usecols=range(33))
    polynomials = [np.polynomial.Polynomial(pieces[2, 1 + 8 * axis :][:8]) for axis in range(3)]
    expected = [[each.deriv(order)(0.3) for each in polynomials] for order in range(3)]
    for source in (file, Upload("bare", file.read_bytes().partition(b"\n")[2])):
        assert motion(read_path(source, Reading(), None), [pieces[:2, 0].sum() + 0.3])[:, 0] == pytest.approx(
            np.array(expected)
        )


def test_a_recorded_path_is_followed_closely_with_sane_accelerations(real_data):
    file = real_data / "fleet" / "tum_fr1_xyz_groundtruth.txt"
    recorded = np.loadtxt(file)
    place, _, acceleration = motion(read_path(file, Reading(), None), recorded[:, 0] - recorded[0, 0])
    assert np.abs(place - recorded[:, 1:4]).max() < 0.01
    assert np.abs(acceleration).max() < 3


POINTS = "time,x,y\n0,0,1\n2,1.5,1\n5,1.5,-2\n"


@pytest.mark.parametrize(
    "text",
    [
        POINTS,
        "Flight 3\n\nT (s);Y [m];X [m]\n10;1;0\n12;1;1,5\n15;-2;1,5\n",
        "time_ms\tx_cm\ty_cm\n0\t0\t100\n2000\t150\t100\n5000\t150\t-200\n",
        "# t x y z q\n0 0 1 0 0 0 0 1\n2 1.5 1 0 0 0 0 1\n5 1.5 -2 0 0 0 0 1\n",
        "t x y\n0,0 0,0 1,0\n2,0 1,5 1,0\n5,0 1,5 -2,0\n",
        "# "
        "time_ms,x_mm,y_mm,z_mm,qx,qy,qz,qw\n0,0,1000,0,0,0,0,1\n2000,1500,1000,0,0,0,0,1\n5000,1500,-2000,0,0,0,0,1\n",
    ],
    ids=range(6),
)
def test_waypoints_are_passed_on_time_from_rest_to_rest(write, text):
    place, velocity, _ = motion(read_path(write(text, "path.csv"), Reading(), None), [0, 2, 5, 9])
    assert place[:, :2] == pytest.approx(np.array([[0, 1], [1.5, 1], [1.5, -2], [1.5, -2]]))
    assert velocity[[0, 2, 3]] == pytest.approx(0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (POINTS + "5,0,0\n", "point 4, at time 5"),
        (POINTS + "6,,0\n", 'row 5, column "x"'),
        ("time,y\n0,1\n1,2\n", "no x column"),
        ("t,x,y,altitude\n0,1,1,1\n1,2,2,2\n", "no z column"),
        (POINTS.replace("time", "time (days)"), "unit of"),
    ],
)
def test_a_faulty_path_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read_path(write(text, "path.csv"), Reading(), None)


def test_any_damage_to_a_path_gives_finite_motion_or_an_input_error():
    def read(text):
        path = read_path(Upload("path", text.encode()), Reading(), None)
        assert np.isfinite(motion(path, [0, 0.5, 3])).all()

    tum = "0 0 1 0 0 0 0 1\n0.01 1.5 1 0 0 0 0 1\n0.02 1 1 0 0 0 0 1\n"
    read_when_damaged([POINTS, tum, ("1," * 33 + "\n") * 2], read)


def test_the_starter_files_fly_and_the_replay_plays(tmp_path, show):
    reference, drones = (fleet.simulate(path, runs=2) for path in fleet.init(tmp_path / "mine"))
    assert reference.states.columns == ["time_s", "mode", "agent", "x0", "x1", "u0"]
    assert reference.states.filter(pl.col("agent") > 0).height == 4 * 2501
    assert (drones.summary["settled"], drones.summary["least_separation"] > 0.3) == (2, True)
    page = show(drones)
    expect(page.locator("#replay")).to_contain_text("0.00 s, graph 1")
    colours = page.locator("#replay .mark-symbol path").evaluate_all(
        "all => all.map(e => e.getAttribute('fill'))"
    )
    assert len(set(colours)) == 9
    for title in ("Position z, m", "Velocity x, m/s", "Time, s"):
        expect(page.locator("#signals")).to_contain_text(title)
    fence = page.locator('#replay path[stroke-dasharray="5,4"]')
    box = fence.bounding_box()
    assert box["width"] == pytest.approx(box["height"], rel=0.01)  # it is square
    page.click("#replay button")
    expect(page.locator("#replay")).not_to_contain_text("0.00 s, graph 1")
    assert fence.bounding_box()["width"] == box["width"]


@pytest.mark.slow
def test_the_comparison_flies_every_controller_on_the_same_links(show):
    result = fleet.compare(varied(REFERENCE, duration_s=4), seeds=2)
    assert result.methods.height == 10
    assert result.states.group_by("time_s").agg(pl.col("mode").n_unique())["mode"].max() == 1
    assert result.methods["peak_input"].max() <= 5
    show(result)

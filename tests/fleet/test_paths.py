"""Paths that keep between their waypoints, what they ask of a vehicle, and their times."""

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicSpline

from wayworks import InputError, fleet
from wayworks.common.tables import Reading
from wayworks.fleet.model import Mission
from wayworks.fleet.model.curves import from_points
from wayworks.fleet.model.paths import read_path
from wayworks.fleet.model.splines import filtered_spline


@given(st.integers(0, 10**6))
def test_no_axis_passes_a_waypoint_and_no_other_such_spline_is_gentler(seed):
    rng = np.random.default_rng(seed)
    times = np.append(0, np.cumsum(rng.uniform(0.2, 5, rng.integers(1, 9))))
    steps = rng.choice([-1, 0, 1e-3, 1, 1, 30], (len(times), 2)) * rng.random((len(times), 2))
    places = np.cumsum(steps, axis=0)
    curve = from_points("", np.column_stack([times, places]), None).curve
    between = curve(np.linspace(times[:-1], times[1:], 200))
    assert curve(times) == pytest.approx(places, abs=1e-6)
    assert (np.diff(between, axis=0) * np.sign(steps[1:]) >= -1e-7).all()
    assert (np.abs(between - places[:-1]) <= np.abs(steps[1:]) + 1e-6).all()
    assert np.abs(curve(curve.x[1:] - 1e-12, 1) - curve(curve.x[1:], 1)).max() < 1e-4
    fine = np.linspace(0, times[-1], 20_000)
    ours, other = (
        np.mean(each(fine, 2) ** 2) for each in (curve, filtered_spline(times, places, ends="clamped"))
    )
    assert ours <= 1.02 * other + 1e-12


def test_a_path_that_never_overshot_is_the_plain_spline():
    points = np.array([[0, 0], [2, 1], [3, 2.2], [5, 4], [8, 5.0]])
    times = np.linspace(0, 8, 50)
    plain = CubicSpline(*points.T, bc_type="clamped")(times)
    assert from_points("", points, None).curve(times)[:, 0] == pytest.approx(plain, abs=1e-6)


@pytest.mark.parametrize("smoothing_s", [0.06, 0.5])
def test_a_smoothed_landing_stays_above_its_lowest_point(smoothing_s):
    path = from_points("", np.array([[0, 1.5], [3, 1.5], [5, 0.1], [12, 0.1]]), smoothing_s)
    assert path.curve(np.linspace(0, 12, 2000)).min() > 0.1 - 1e-4


def findings(leader, **tables):
    scenario = {"vehicle": {"dimensions": 1}, "followers": {"count": 1}, "links": {"random_trees": 1}}
    return " ".join(Mission.of(fleet.Scenario.of(scenario | {"leader": leader} | tables)).findings)


def test_a_path_that_asks_too_much_is_a_finding():
    """From rest to rest, a cubic over d in t peaks at an acceleration of 6d/t², and a speed of 1.5d/t."""
    leader = {"points": [[0, 0], [2, 4]]}
    assert "an input u0 of 5.97 at" in findings(leader, vehicle={"dimensions": 1, "input_bound": 4})
    assert "a speed of 3 at 1 s" in findings(leader, safety={"speed_limit": 2})
    assert not findings(leader, vehicle={"dimensions": 1, "input_bound": 6}, safety={"speed_limit": 3})


def test_a_climb_that_the_vehicle_cannot_make_is_a_finding(write):
    path = write("time,x,y,z\n0,0,0,0\n2,1,0,2\n4,2,1,4\n6,3,1,6\n", "climb.csv")
    scenario = {
        "vehicle": {"dimensions": 2},
        "followers": {"count": 2, "ring_m": 1},
        "links": {"random_trees": 1},
    }
    assert "moves 6 m in z, which is ignored" in str(fleet.simulate(scenario | {"leader": {"path": path}}))


def rows(header, time):
    """Twenty points, 0.1 s and 0.1 m apart."""
    extra = ",0.5" * (header.count(",") - 3)
    return "\n".join([header, *(f"{time(i)},{i / 10},2,3{extra}" for i in range(20))])


EUROC = "p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], v_RS_R_x [m s^-1], b_w_RS_S_x [rad s^-1]"


@pytest.mark.parametrize(
    "text",
    [
        rows(f"#timestamp, {EUROC}", lambda i: 1403636580838555648 + i * 10**8),
        rows(f"#timestamp [ns],{EUROC}", lambda i: i * 10**8),
        rows("#timestamp, p_W_x [m], p_W_y [m], p_W_z [m], q_w []", lambda i: 15 * 10**17 + i * 10**8),
        rows(
            "%time,field.pose.position.x,field.pose.position.y,field.pose.position.z",
            lambda i: 17 * 10**17 + i * 10**8,
        ),
        rows("timestamp,x,y,z", lambda i: 120_000_000 + i * 10**5),
        rows("timestamp,x,y,z", lambda i: 1_500_000_000 + i * 10**5),
        rows("timestamp,x,y,z", lambda i: 17 * 10**14 + i * 10**5),
        rows("timestamp,x,y,z", lambda i: 17 * 10**11 + i * 100),
        rows("timestamp,x,y,z", lambda i: 5000 + i * 100),
        rows("timestamp,x,y,z", lambda i: 1_700_000_000 + i / 10),
        rows("Time (µs),x,y,z", lambda i: i * 10**5),
        rows("time_ns,x,y,z", lambda i: i * 10**8),
        rows("time,x,y,z", lambda i: f"2026-06-10T14:30:{i / 10:04.1f}Z"),
        rows("Timestamp,x,y,z", lambda i: f"2026-06-10 14:30:{i / 10:012.9f}"),
        rows("time,x,y,z", lambda i: f"2026-10-25T0{2 - i // 10}:30:{i / 10:04.1f}+0{2 - i // 10}:00"),
    ],
    ids=range(15),
)
def test_times_in_any_unit_give_the_same_path(write, text):
    path = read_path(write(text, "path.csv"), Reading(), None)
    assert path.duration_s == pytest.approx(1.9, abs=1e-6)
    assert path.curve(1.0) == pytest.approx([1, 2, 3], abs=1e-5)


def test_a_unit_that_is_inferred_is_said_and_a_slow_path_stays_in_seconds(write):
    fast = write(rows("timestamp,x,y,z", lambda i: i * 10**5), "fast.csv")
    assert "read as microseconds" in findings({"path": fast})
    assert read_path(write("time,x\n0,0\n3600,5000\n7200,9000\n"), Reading(), None, 1).duration_s == 7200


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("timestamp,x\n0,0\n2000,100\n4000,200\n", "could be in seconds or milliseconds"),
        ("time,x\n2026-06-10T14:30:00Z,0\n2026-06-10T14:30:01,1\n", "a time zone, or none"),
        ("time,x\n2026-06-10T14:30:00,0\n2026-06-10T14:61:01,1\n", "row 3"),
    ],
)
def test_times_that_are_unclear_are_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read_path(write(text, "path.csv"), Reading(), None, 1)


def test_hidden_and_skipped_rows_of_a_path_are_findings(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "path.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([("time", "x"), (0, 0), (10, 1), (20, 2), ("Total", 3)]):
            sheet.write_row(row, 0, cells)
        sheet.set_row(2, options={"hidden": True})
    found = findings({"path": tmp_path / "path.xlsx"})
    assert "1 hidden row, read like the others: 3." in found
    assert '1 row: 5 ("Total")' in found


def test_a_skipped_row_of_a_path_with_no_header_has_its_own_number(write):
    text = "0 0 0 0 0 0 0 1\n10 1 0 0 0 0 0 1\n20 2 0 0 0 0 0 1\nTotal 3\n"
    assert '1 row: 4 ("Total")' in findings({"path": write(text, "path.txt")})

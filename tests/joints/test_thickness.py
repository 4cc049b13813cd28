"""Thickness and depth by impact echo, against simulated plates and the standard's formula."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.joints import real
from wayworks import InputError, joints
from wayworks.joints.synthesis import echo_trace
from wayworks.joints.synthesis.waves import Lining

THICKNESSES_M = [0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6]


@pytest.fixture(scope="module")
def plates():
    rng = np.random.default_rng(0)
    return np.array([echo_trace(Lining(4000, 0.2, each), None, rng) for each in THICKNESSES_M])


@settings(max_examples=15)
@given(st.floats(3000, 30_000), st.sampled_from([1e5, 2.5e5, 2e6]))
def test_one_ringing_frequency_gives_the_standards_thickness(hertz, rate):
    times = np.maximum(np.arange(-2e-4, 4e-3, 1 / rate), 0)
    trace = 5 + np.sin(2 * np.pi * hertz * times) * np.exp(-times * hertz / 8)
    found = joints.thickness(trace, rate=rate, speed=3900).points["thickness_m"].item()
    assert found == pytest.approx(0.96 * 3900 / (2 * hertz), rel=0.01)


@pytest.mark.parametrize("speed", [{"speed": 4000}, {"known_thickness": "300 mm", "known_at": "4"}])
def test_simulated_plates_are_within_three_percent_and_their_uncertainty(plates, speed):
    points = joints.thickness(plates, rate=250_000, **speed).points
    assert points["thickness_m"].to_list() == pytest.approx(THICKNESSES_M, rel=0.03)
    assert (
        np.abs(points["thickness_m"].to_numpy() - THICKNESSES_M) < points["uncertainty_m"].to_numpy()
    ).all()


def test_only_what_is_surely_under_the_design_is_too_thin(slab, plates):
    result = joints.thickness(slab, speed=4000, design_thickness="25cm")
    assert set(result.points.filter("too_thin")["label"]) == {"shallow", "deep"}
    assert result.points.filter(label="deep")["too_thin"].all()
    points = joints.thickness(plates, rate=250_000, speed=4000, design_thickness=0.2).points
    assert points["too_thin"][:3].to_list() == [True, True, False]
    assert not points["too_thin"][3:].any()  # a thick plate's overtone is no thin lining


def test_no_echo_gives_no_number(show):
    steps, noise = np.arange(512), np.random.default_rng(0).normal(size=(20, 512))
    traces = np.vstack([noise, np.exp(-(((steps - 40) / 4) ** 2)) + 0.003 * noise, np.zeros((1, 512))])
    result = joints.thickness(traces, rate=250_000, speed=4000, design_thickness=0.3)
    assert result.points.select("thickness_m", "uncertainty_m", "too_thin").count().row(0) == (0, 0, 0)
    assert "No point has a clear echo" in show(result).inner_text("main")
    with pytest.raises(InputError, match="too few points share a clear echo"):
        joints.thickness(traces, rate=250_000, known_thickness=0.2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs the P-wave speed"),
        ({"speed": 4}, "Write it in m/s"),
        ({"known_thickness": 200}, "Write it like 0.2, 20cm"),
        ({"known_thickness": 1, "known_at": "1"}, "which no concrete has"),
        ({"known_thickness": 0.2, "known_at": "P9"}, "is the id of 0 points"),
        ({"speed": 4000, "known_thickness": 0.2}, "Give only one"),
        ({"speed": 4000, "known_at": "1"}, "Add --known-thickness"),
    ],
)
def test_a_speed_that_cannot_be_is_refused(plates, options, message):
    with pytest.raises(InputError, match=message):
        joints.thickness(plates, rate=250_000, **options)


def test_a_real_crack_is_found_at_its_depth(real_data):
    points = joints.screen(real.load("ntu"), known_thickness=0.2).points
    assert points.filter(label="sound")["echo_khz"].median() == pytest.approx(9.5, rel=0.05)
    assert points.filter(group="slab_10cm", label="crack")["depth_m"].median() == pytest.approx(0.1, rel=0.15)


def test_the_sway_of_a_whole_slab_in_a_long_record_is_no_echo():
    times = np.maximum(np.arange(-5e-4, 1e-2, 4e-6), 0)
    sway, echo = (np.sin(2 * np.pi * hertz * times) * np.exp(-times * hertz / 8) for hertz in (1200, 9600))
    found = joints.thickness(2 * sway + echo, rate=250_000, speed=4000).points["thickness_m"].item()
    assert found == pytest.approx(0.2, rel=0.01)

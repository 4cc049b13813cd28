"""The simulator against the physics of elastic waves."""

import numpy as np
import pytest
from scipy.optimize import brentq

from wayworks import joints
from wayworks.joints.synthesis.surveys import hammer_force
from wayworks.joints.synthesis.waves import VX, Contact, Joint, Lining, respond

CONCRETE = Lining(4000, 0.2, 0.4)
BLOW = hammer_force(80e-6, 1e-6, 1000)


def ricker(hertz, step_s, steps):
    phase = np.square(np.pi * hertz * (np.arange(steps) * step_s - 1.2 / hertz))
    return (1 - 2 * phase) * np.exp(-phase)


def strike(joint, source=0.15, gauge=0.55):
    return respond(CONCRETE, joint, BLOW, Contact(source), Contact(gauge), cell_m=0.01, step_s=1e-6)


@pytest.mark.parametrize(("cell_m", "tolerance"), [(0.01, 0.02), (0.005, 0.005)])
def test_the_surface_wave_travels_at_rayleighs_speed(cell_m, tolerance):
    block, step_s = Lining(4000, 0.2, 1.8, length_m=1.7), cell_m / 1e4
    ratio = (1 - 2 * 0.2) / (2 - 2 * 0.2)
    root = brentq(lambda x: (2 - x) ** 2 - 4 * np.sqrt((1 - x) * (1 - ratio * x)), 0.5, 0.99)
    force = ricker(12e3, step_s, round(880e-6 / step_s))
    near, far = (
        respond(block, None, force, Contact(0.1), Contact(at), cell_m=cell_m, step_s=step_s)
        for at in (0.9, 1.6)
    )
    delay_s = (np.correlate(far, near, "full").argmax() - len(near) + 1) * step_s
    assert 0.7 / delay_s == pytest.approx(4000 * np.sqrt(ratio * root), rel=tolerance)


@pytest.mark.parametrize("stiffness", [5e10, 2e11, 1e12])
def test_a_joint_transmits_a_plane_wave_as_linear_slip_theory_says(stiffness):
    bar, step_s = Lining(4000, 0, 0.02, length_m=6), 5e-7  # with no Poisson effect, the wave stays plane
    force = ricker(12e3, step_s, 2400)
    sound, slipping = (
        np.abs(
            np.fft.rfft(
                respond(bar, joint, force, Contact(2.7, VX), Contact(3.3, VX), cell_m=0.005, step_s=step_s)
            )
        )
        for joint in (None, Joint(3, 0.02, stiffness))
    )
    hertz = np.fft.rfftfreq(len(force), step_s)
    band = (hertz > 4e3) & (hertz < 20e3)
    theory = 1 / np.sqrt(1 + (np.pi * hertz[band] * 2400 * 4000 / stiffness) ** 2)
    assert slipping[band] / sound[band] == pytest.approx(theory, rel=0.03)


def test_hammer_and_gauge_may_change_places():
    joint = Joint(0.28, 0.15, 1e11)
    there = strike(joint)
    assert strike(joint, 0.55, 0.15) == pytest.approx(there, abs=1e-3 * np.abs(there).max())


def test_an_infinitely_stiff_joint_is_sound_concrete():
    sound = strike(None)
    assert strike(Joint(0.35, 0.4, 1e19)) == pytest.approx(sound, abs=1e-4 * np.abs(sound).max())
    assert np.abs(strike(Joint(0.35, 0.4, 2e10))).max() < 0.5 * np.abs(sound).max()


def test_a_seed_gives_the_same_traces_on_any_number_of_threads():
    one, two = (
        joints.synthesise(count=6, threads=threads).survey.recordings[0].samples for threads in (1, 2)
    )
    assert np.array_equal(one, two)

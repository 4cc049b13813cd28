"""Drawing linings, joints and blows, and recording what the gauge hears."""

from dataclasses import dataclass

import numpy as np

from wayworks.common.console import with_progress
from wayworks.common.parallel import ALL_CORES, Workers, parallel_map
from wayworks.joints.synthesis.waves import Contact, Joint, Lining, respond
from wayworks.joints.traces import Recording, Survey
from wayworks.joints.traces.survey import points_frame

RATE_HZ, SAMPLES = 500_000.0, 512
SLIGHT, SOUND, COLD = CLASSES = ("slight", "sound", "cold joint")
ASSUMPTIONS = {
    "Concrete": [
        "Each ring of 48 points draws a P-wave speed of 3,600-4,400 m/s, a Poisson ratio of 0.18-0.24 and a "
        "thickness of 0.3-0.5 m.",
        "Waves are elastic and two-dimensional, on a 10 mm grid, with no damping, aggregate, steel or rock.",
    ],
    "Joints and blows": [
        "A slight joint has a stiffness of 3e11-1.5e12 Pa/m and is 5-20 cm deep. A cold joint has 2e10-2e11 "
        "Pa/m, from 15 cm to full depth. Both ranges are assumed.",
        "The hammer is in contact for 60-120 µs, 0.4 m from the gauge, with the joint between. Noise is 1% "
        "of the peak.",
    ],
}

_CELL_M, _STEPS_A_SAMPLE = 0.01, 2
_HAMMER, _GAUGE = Contact(0.15), Contact(0.55)
_POINTS_A_RING = 48
_NOISE = 0.01  # of the peak


@dataclass(frozen=True)
class _Blow:
    lining: Lining
    label: str
    seed: int


def cored_points(count: int, *, seed: int, workers: Workers = ALL_CORES) -> Survey:
    """Labelled traces, a third of each class, from rings that each have their own concrete."""
    rng = np.random.default_rng([seed, 0])
    rings = np.arange(count) // _POINTS_A_RING
    linings = [_draw_lining(rng) for _ in range(rings[-1] + 1)]
    labels = [CLASSES[point % len(CLASSES)] for point in range(count)]
    known = {
        "id": [f"C{point + 1}" for point in range(count)],
        "group": [f"ring {ring + 1}" for ring in rings],
    }
    recording = _record([linings[ring] for ring in rings], labels, rng, workers)
    return Survey(points_frame(count, label=labels, **known), (recording,), synthetic=True)


def lining_survey(*, seed: int, workers: Workers = ALL_CORES) -> Survey:
    """A 12 m by 4 m wall of three pours, on a 0.4 m grid. A cold joint slopes across, fading at its ends."""
    rng = np.random.default_rng([seed, 1])
    x, y = (
        axis.ravel().round(1) for axis in np.meshgrid(np.arange(30) * 0.4, np.arange(10) * 0.4, indexing="ij")
    )
    off_line, from_middle = np.abs(y - 0.7 - 0.2 * x - 0.3 * np.sin(x / 1.5)), np.abs(x - 6)
    labels = np.select(
        [(off_line < 0.3) & (from_middle < 3), (off_line < 0.4) & (from_middle < 4.5)], [COLD, SLIGHT], SOUND
    )
    pours, linings = (x // 4).astype(int), [_draw_lining(rng) for _ in range(3)]
    known = {
        "id": [f"P{point + 1}" for point in range(len(x))],
        "group": [f"pour {pour + 1}" for pour in pours],
    }
    recording = _record([linings[pour] for pour in pours], labels.tolist(), rng, workers)
    return Survey(
        points_frame(len(x), label=labels.tolist(), x=x.tolist(), y=y.tolist(), **known),
        (recording,),
        synthetic=True,
    )


def hammer_force(contact_s: float, step_s: float, steps: int) -> np.ndarray:
    """Hertz's pulse for a sphere on a plane, with a peak of 1."""
    return np.abs(np.sin(np.pi * np.minimum(np.arange(steps) * step_s / contact_s, 1))) ** 1.5


def _record(
    linings: list[Lining], labels: list[str], rng: np.random.Generator, workers: Workers
) -> Recording:
    blows = list(map(_Blow, linings, labels, rng.integers(2**62, size=len(labels)).tolist()))
    traces = with_progress(parallel_map(_strike, blows, workers), total=len(blows), label="Simulating")
    return Recording("the simulated traces", np.array(list(traces)), RATE_HZ)


def _draw_lining(rng: np.random.Generator) -> Lining:
    return Lining(rng.uniform(3600, 4400), rng.uniform(0.18, 0.24), rng.uniform(0.3, 0.5))


def _draw_joint(blow: _Blow, rng: np.random.Generator) -> Joint | None:
    if blow.label == SOUND:
        return None
    depths, stiffnesses = (
        ((0.05, 0.2), (3e11, 1.5e12))
        if blow.label == SLIGHT
        else ((0.15, blow.lining.thickness_m), (2e10, 2e11))
    )
    at_m = (_HAMMER.at_m + _GAUGE.at_m) / 2 + rng.uniform(-0.05, 0.05)
    return Joint(at_m, rng.uniform(*depths), np.exp(rng.uniform(*np.log(stiffnesses))))


def _strike(blow: _Blow) -> np.ndarray:
    """The gauge's velocity in mm/s."""
    rng, step_s = np.random.default_rng(blow.seed), 1 / (RATE_HZ * _STEPS_A_SAMPLE)
    force = (
        1e4
        * rng.lognormal(0, 0.15)
        * hammer_force(rng.uniform(60e-6, 120e-6), step_s, SAMPLES * _STEPS_A_SAMPLE)
    )
    heard = respond(
        blow.lining, _draw_joint(blow, rng), force, _HAMMER, _GAUGE, cell_m=_CELL_M, step_s=step_s
    )
    trace = 1000 * heard[::_STEPS_A_SAMPLE]
    return (trace + _NOISE * np.abs(trace).max() * rng.standard_normal(SAMPLES)).round(4).astype(np.float32)

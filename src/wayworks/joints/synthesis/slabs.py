"""Impact echo on plates: a steel ball beside a gauge of displacement."""

import numpy as np

from wayworks.joints.synthesis.surveys import hammer_force
from wayworks.joints.synthesis.waves import Contact, Delamination, Lining, respond
from wayworks.joints.traces import Recording, Survey
from wayworks.joints.traces.survey import points_frame

RATE_HZ, SAMPLES = 250_000.0, 512
SLAB = Lining(p_speed=4000, poisson=0.2, thickness_m=0.25)
# Each has its class, its reach along x and along y, and its depth, in metres.
FLAWS = (("shallow", (0.25, 0.75), (0.25, 0.75), 0.055), ("deep", (1.25, 1.85), (0.45, 0.95), 0.145))

_CELL_M, _STEPS_A_SAMPLE, _PRETRIGGER = 0.01, 4, 24
_BALL, _GAUGE = Contact(0.33), Contact(0.37)
_MIDDLE_M = (_BALL.at_m + _GAUGE.at_m) / 2
_DECAY_S, _NOISE = 8e-4, 0.003


def echo_trace(lining: Lining, flaw: Delamination | None, rng: np.random.Generator) -> np.ndarray:
    """The face's displacement in µm. The flaw's ends are measured from the point that is tested."""
    step_s, heard = 1 / (RATE_HZ * _STEPS_A_SAMPLE), SAMPLES - _PRETRIGGER
    force = (
        1e4 * rng.lognormal(0, 0.3) * hammer_force(rng.uniform(30e-6, 50e-6), step_s, heard * _STEPS_A_SAMPLE)
    )
    flaw = flaw and Delamination(flaw.from_m + _MIDDLE_M, flaw.to_m + _MIDDLE_M, flaw.depth_m)
    velocity = respond(lining, flaw, force, _BALL, _GAUGE, cell_m=_CELL_M, step_s=step_s)
    moved = 1e6 * step_s * np.cumsum(velocity)[::_STEPS_A_SAMPLE]
    trace = np.pad(moved * np.exp(-np.arange(heard) / RATE_HZ / _DECAY_S), (_PRETRIGGER, 0))
    return (trace + _NOISE * np.abs(trace).max() * rng.standard_normal(SAMPLES)).round(5).astype(np.float32)


def slab_survey(*, seed: int, lining: Lining = SLAB) -> Survey:
    """A 2.2 m by 1.2 m slab on a 0.1 m grid, with a shallow delamination and a deep one."""
    rng = np.random.default_rng([seed, 2])
    places = [(column / 10, row / 10) for column in range(22) for row in range(12)]
    labels, traces = [], []
    for x, y in places:
        label, flaw = _flaw_near(x, y)
        labels.append(label)
        traces.append(echo_trace(lining, flaw, rng))
    x, y = zip(*places, strict=True)
    points = points_frame(len(x), id=[f"S{i + 1}" for i in range(len(x))], label=labels, x=x, y=y)
    return Survey(points, (Recording("the simulated traces", np.array(traces), RATE_HZ),), synthetic=True)


def _flaw_near(x: float, y: float) -> tuple[str, Delamination | None]:
    """The point's class, and the nearest flaw in its section along x."""
    crossed = [each for each in FLAWS if each[2][0] < y < each[2][1]]
    if not crossed:
        return "sound", None
    label, (left, right), _, depth_m = min(crossed, key=lambda each: abs(sum(each[1]) / 2 - x))
    return label if left < x < right else "sound", Delamination(left - x, right - x, depth_m)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wayworks import InputError
from wayworks.joints import minimise
from wayworks.joints.optimisers import OPTIMISERS
from wayworks.joints.optimisers.leader import sinusoidal_start

SHIFT = np.array([3.1, -2.4])
SHIFTED = {
    "sphere": lambda x: np.square(x - SHIFT).sum(),
    "valley": lambda x: np.square(np.cumsum(x - SHIFT)).sum(),
    "rastrigin": lambda x: (np.square(x - SHIFT) + 1 - np.cos(2 * np.pi * (x - SHIFT))).sum(),
}


def typical(function, method):
    return np.median(
        [minimise(function, [(-5, 5)] * 2, method=method, seed=seed).fitness for seed in range(15)]
    )


@pytest.mark.parametrize("name", SHIFTED)
@pytest.mark.parametrize("method", OPTIMISERS)
def test_every_optimiser_nears_a_shifted_minimum(method, name):
    anywhere = np.random.default_rng(0).uniform(-5, 5, (2000, 2))
    assert typical(SHIFTED[name], method) < np.quantile([SHIFTED[name](x) for x in anywhere], 0.05)


@pytest.mark.parametrize("method", ["hlbo", "ihlbo"])
def test_the_leaders_beat_random_search_on_a_shifted_sphere(method):
    assert typical(SHIFTED["sphere"], method) < typical(SHIFTED["sphere"], "random") / 3


@given(
    st.sampled_from(list(OPTIMISERS)),
    st.lists(st.tuples(st.floats(-1e4, 1e4), st.floats(0, 1e4)), min_size=1, max_size=4),
    st.integers(2, 12),
    st.integers(12, 90),
    st.booleans(),
)
def test_the_budget_and_the_bounds_hold(method, box, members, evaluations, flat):
    bounds, tried = np.array([(low, low + span) for low, span in box]), []

    def objective(x):
        tried.append((0.0 if flat else np.sin(x).sum(), x))
        return tried[-1][0]

    found = minimise(objective, bounds, method=method, members=members, evaluations=evaluations)
    assert len(tried) == evaluations
    assert all(((bounds[:, 0] <= x) & (x <= bounds[:, 1])).all() for _, x in tried)
    assert found.curve.tolist() == np.minimum.accumulate([value for value, _ in tried]).tolist()
    assert objective(found.position) == found.fitness


@pytest.mark.parametrize("seed", range(20))
def test_the_sinusoidal_start_covers_the_box_from_every_seed(seed):
    points = sinusoidal_start(np.random.default_rng(seed), (400, 2))
    assert all(np.histogram(axis, 10, (0, 1))[0].min() > 0 for axis in points.T)
    assert np.histogram2d(*points.T, 3, [(0, 1)] * 2)[0].min() > 0


def test_an_objective_of_nan_is_refused():
    with pytest.raises(InputError, match="must be finite"):
        minimise(lambda x: np.nan, [(0, 1)])

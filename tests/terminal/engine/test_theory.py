from math import factorial

import numpy as np
import pytest

from tests.terminal.builders import flights, rig, small_terminal
from wayworks.terminal.engine import simulate
from wayworks.terminal.metrics.statistics import wait_percentile_s

SERVICE_S = 120
SETTLED = slice(4 * 6, 20 * 6)  # 04:00 to 20:00, long after the queue starts empty


def poisson_days(*, lanes, load, variation, days=400):
    """Outcomes of an M/G/c queue at the checkpoint."""
    checkpoint = {"lanes": lanes, "passengers_per_lane_hour": 3600 / SERVICE_S, "variation": variation}
    day = rig(small_terminal(checkpoint), flights("01:00", "23:59"))
    random, end_s = np.random.default_rng(1), day.clock_s(21)
    for seed in range(days):
        enters_s = random.uniform(0, end_s, random.poisson(end_s * load * lanes / SERVICE_S))
        yield simulate(day.model, day.day, day.singles(enters_s, seed=seed))


def total(outcomes, measure):
    return sum(getattr(outcome, measure)[SETTLED].sum(axis=(0, 1)) for outcome in outcomes)


def erlang_c(lanes, load):
    """The chance of having to wait."""
    offered = lanes * load
    all_busy = offered**lanes / factorial(lanes) / (1 - load)
    return all_busy / (all_busy + sum(offered**k / factorial(k) for k in range(lanes)))


@pytest.mark.parametrize(("lanes", "load"), [(1, 0.6), (4, 0.75), (12, 0.85)])
def test_waits_match_erlang_c(lanes, load):
    outcomes = list(poisson_days(lanes=lanes, load=load, variation=1))
    waits, drain_s = erlang_c(lanes, load), SERVICE_S / (lanes * (1 - load))
    assert total(outcomes, "waited_s") / total(outcomes, "arrived") == pytest.approx(
        waits * drain_s, rel=0.05
    )
    assert wait_percentile_s(total(outcomes, "waits")) == pytest.approx(
        drain_s * np.log(waits / 0.05), rel=0.05
    )


@pytest.mark.parametrize("variation", [0, 0.5, 1.5])
def test_mean_wait_matches_pollaczek_khinchine(variation):
    load = 0.6
    outcomes = list(poisson_days(lanes=1, load=load, variation=variation, days=800))
    expected_s = load / (1 - load) * (1 + variation**2) / 2 * SERVICE_S
    assert total(outcomes, "waited_s") / total(outcomes, "arrived") == pytest.approx(expected_s, rel=0.05)


def test_queue_and_zone_obey_littles_law():
    outcomes = list(poisson_days(lanes=4, load=0.8, variation=0.7, days=100))
    waited_s, arrived = total(outcomes, "waited_s"), total(outcomes, "arrived")
    assert total(outcomes, "queue") * 600 == pytest.approx(waited_s, rel=0.01)
    in_hall, in_security = (
        sum(each.people[SETTLED, zone].sum() for each in outcomes) * 600 for zone in (0, 1)
    )
    assert in_hall == pytest.approx(arrived * 40, rel=0.02)  # 40 m at 1 m/s
    assert in_security == pytest.approx(waited_s + arrived * (SERVICE_S + 20), rel=0.01)

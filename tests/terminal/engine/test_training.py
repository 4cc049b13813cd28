"""Q-learning in a terminal so small that its values can be worked out by hand."""

import numpy as np
import pytest

from tests.terminal.builders import flights, rig, small_terminal
from wayworks.terminal.behaviour.states import ACTIONS, STATES, TO_SECURITY
from wayworks.terminal.engine import simulate
from wayworks.terminal.engine.records import NOBODY, PENDING, Training
from wayworks.terminal.layout.kinds import SHOP

DAY = rig(
    small_terminal(
        {"variation": 0, "passengers_per_lane_hour": 60},
        shops=[{"name": "Shop", "zone": "Pier", "capacity": 9, "stay_min": 240, "variation": 0}],
    ),
    flights("12:00"),
)
SCREENING, BROWSING = (8 + 7) * 32 + 3, (16 + 7) * 32 + 3  # hours in hand, and no free restaurant or toilet


def lived(rounds, *, parties=1, room=99.0, **switches):
    """Each round, everyone walks 50 m to security, then 60 m to the shop, and stays there until boarding."""
    start = np.zeros((1, STATES, ACTIONS), np.float32)
    start[0, SCREENING, TO_SECURITY] = start[0, BROWSING, SHOP] = 1e-6  # so that these are chosen
    training = Training(
        pending=np.zeros(parties, PENDING),
        groups=np.zeros(parties, np.uint16),
        keys=np.full((parties, 16), NOBODY, np.int16),
        own=np.zeros((parties, 16, ACTIONS), np.float32),
        shared=start,
        updates=0 * start,
        observed=np.full((145, 3), room),
        **switches,
    )
    for _ in range(rounds):
        training.pending["key"] = NOBODY
        simulate(
            DAY.model,
            DAY.day,
            DAY.singles([DAY.clock_s(8) + 600 * each for each in range(parties)]),
            training,
        )
    return training


def own_values(training, who=0):
    rows = dict(zip(training.keys[who], training.own[who], strict=True))
    return rows[SCREENING][TO_SECURITY], rows[BROWSING][SHOP]


def test_one_round_moves_each_value_by_the_learning_rate():
    assert own_values(lived(1)) == pytest.approx((0.3, 0.3), abs=1e-5)


def test_a_zone_fuller_than_observed_earns_nothing_and_an_unobserved_one_half():
    assert own_values(lived(1, room=-1.0)) == pytest.approx((0, 0), abs=1e-5)
    assert own_values(lived(1, room=np.nan)) == pytest.approx((0.15, 0.15), abs=1e-5)


def test_the_groups_value_is_the_running_mean_of_its_members():
    # The party learns 0.3 in one round, and in the next 0.3 + 0.3 * (1 - 0.3).
    training = lived(2)
    assert training.shared[0, BROWSING, SHOP] == pytest.approx((0.3 + 0.51) / 2, abs=1e-5)
    assert own_values(training)[0] == pytest.approx(0.3 + 0.3 * (1 + 0.5 * 0.3 - 0.3), abs=1e-5)


@pytest.mark.parametrize(
    ("switches", "rewards", "discount"),
    [
        ({}, (1, 1), 0.5),
        ({"intrinsic_reward": True}, (1 - 0.1 * 50 / 300, 1 - 0.1 * 60 / 300), 0.5),
        ({"discount_by_duration": True}, (1, 1), 0.5 ** (110 / 600)),
    ],
)
def test_values_converge_to_the_discounted_rewards(switches, rewards, discount):
    expected = rewards[0] + discount * rewards[1], rewards[1]
    assert own_values(lived(2500, **switches)) == pytest.approx(expected, abs=0.002)

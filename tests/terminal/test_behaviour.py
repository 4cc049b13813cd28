import numpy as np
import pytest

from tests.terminal.builders import flights, small_terminal
from wayworks import InputError
from wayworks.terminal import Behaviour, forecast
from wayworks.terminal.behaviour.states import AIRSIDE, STATE_SHAPE, TO_SECURITY
from wayworks.terminal.layout.kinds import AMENITIES, FOOD, SHOP, TOILET


def test_the_built_in_rule_avoids_queues_and_distance():
    table = Behaviour.built_in().probabilities.reshape(*STATE_SHAPE, -1)
    assert (table[..., 1, :, FOOD] < table[..., 0, :, FOOD]).all()
    assert (table[..., 1, TOILET] < table[..., 0, TOILET]).all()
    assert (
        table[TO_SECURITY, :, :, 1, ..., TO_SECURITY] < table[TO_SECURITY, :, :, 0, ..., TO_SECURITY]
    ).all()
    for nearest, kind in enumerate(AMENITIES):
        assert (table[AIRSIDE, ..., kind].argmax(axis=1) == nearest).all()


def test_a_saved_behaviour_drives_the_forecast(tmp_path):
    table = Behaviour.built_in().probabilities.reshape(STATE_SHAPE[0], -1, 6).copy()
    table[TO_SECURITY] = np.eye(6)[SHOP]
    Behaviour(table.reshape(-1, 6), "shopping").save(tmp_path / "behaviour.safetensors")
    terminal = small_terminal(shops=[{"name": "Shop", "zone": "Hall", "capacity": 500}])
    result = forecast(
        flights("09:00"), terminal=terminal, behaviour=tmp_path / "behaviour.safetensors", runs=5
    )
    assert result.security["passengers"][: 8 * 6].sum() == 0  # all shop until they must hurry, at 08:00
    assert result.summary["passengers"] == pytest.approx(100, abs=1)


def test_a_table_that_skips_a_stage_is_refused():
    with pytest.raises(InputError, match="only at that stage"):
        Behaviour(np.full((768, 6), 1 / 6))

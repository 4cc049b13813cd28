import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from wayworks import InputError, edge
from wayworks.edge.learning import joint, sequential
from wayworks.edge.learning.actor_critic import AGENTS, Experience
from wayworks.edge.learning.actors import joint_outputs, option_scores
from wayworks.edge.learning.training import Regime, train_agent
from wayworks.edge.model import outcome
from wayworks.edge.network.world import World
from wayworks.edge.solver import allocate


def probe(name, states, reward, rounds):
    """Two steps. The first pays 1 whatever is done, and the second pays by the action."""

    def play(act, rng):
        both = np.repeat(states, 64, axis=0)
        actions, is_first = act(both), np.arange(128) < 64
        return Experience(
            both,
            actions,
            np.where(is_first, 1, reward(actions)),
            np.repeat(states[1:], 128, axis=0),
            1.0 * is_first,
        )

    regime = Regime(None, buffer=2000, discount=0.9, temperatures=(0.05, 0.002), rates=(5e-3, 5e-4))
    *_, networks = train_agent(name, regime, play, rounds, seed=0)
    return networks


@pytest.mark.parametrize("name", ["edrl", "ddpg"])
def test_the_continuous_learners_find_the_known_values_of_a_probe(name):
    states = np.zeros((2, 1, 2, joint.STATE_FEATURES), np.float32)
    states[1, ..., 2:] = 0.5
    networks = probe(name, states, lambda action: 2 - np.square(action[:, 0, -1] - 0.4), rounds=120)
    action = np.tanh(joint_outputs(networks["actor"], states)[0])
    assert action[1, 0, -1] == pytest.approx(0.4, abs=0.15)
    assert np.asarray(AGENTS[name].q(networks["q"], states, action)) == pytest.approx(
        [1 + 0.9 * 2, 2], abs=0.08
    )
    assert np.asarray(AGENTS[name].v(networks["v"], states)) == pytest.approx([2.8, 2], abs=0.08)


def test_the_discrete_learner_finds_the_known_values_of_a_probe():
    states = np.zeros((2, 2, sequential.FEATURES), np.float32)
    states[..., sequential.ALLOWED], states[1, :, 5], states[:, 1, 6] = 1, 1, 1
    networks = probe("edrl-device", states, lambda option: 1.9 + 0.1 * option, rounds=80)
    assert option_scores(networks["actor"], states)[1].argmax() == 1
    assert np.asarray(AGENTS["edrl-device"].q(networks["q"], states, np.array([0, 1]))) == pytest.approx(
        [2.8, 2], abs=0.03
    )
    assert np.asarray(AGENTS["edrl-device"].v(networks["v"], states)) == pytest.approx([2.8, 2], abs=0.03)


def test_the_rewards_of_the_turns_add_up_to_the_whole_saving():
    rng = np.random.default_rng(0)
    slots = World.of(edge.Scenario()).draw_slots(rng, 8)
    turns, saved = sequential.Turns(slots), 0
    while not turns.done:
        turns.take(rng.integers(3, size=8))
        saved += turns.saved() * turns.unit_s
    delays = [
        outcome(slots[case], allocate(slots[case], turns.node[case])).delay_s.sum() for case in range(8)
    ]
    assert saved == pytest.approx(slots.local_s.sum(axis=1) - delays, abs=1e-5)


def test_edrl_device_nears_the_optimum_and_its_file_decides_alike(tmp_path, show):
    trained, (nodes, tasks, _) = edge.train(rounds=150), edge.init(tmp_path / "example")
    assert 0 <= trained.summary["gap"] < 0.012
    saved = edge.decide(nodes, tasks, policy=trained.save(tmp_path / "out") / "policy.safetensors")
    assert saved.decisions.equals(edge.decide(nodes, tasks, policy=trained).decisions)
    assert saved.summary["mean_delay_s"] < saved.summary["local_delay_s"]
    show(trained)


def test_in_the_comparison_edrl_and_ddpg_beat_local_and_edge_and_nothing_beats_the_optimum(show):
    result = edge.compare(seeds=1, rounds=40, cases=6)
    gaps = dict(result.methods.select("method", "gap").rows())
    assert (
        0
        == gaps["optimum"]
        <= gaps["edrl-device"]
        < max(gaps["edrl"], gaps["ddpg"])
        < min(gaps["local"], gaps["edge"])
    )
    assert show(result).locator(".chart").count() == 7


def test_a_learner_must_be_trained_before_it_decides(tmp_path):
    nodes, tasks, _ = edge.init(tmp_path)
    with pytest.raises(InputError, match="must be trained first"):
        edge.decide(nodes, tasks, policy="edrl")


def test_the_environment_passes_gymnasiums_check_and_no_action_beats_its_optimum():
    environment = gymnasium.make("wayworks.edge.environment:wayworks/Offloading-v0", devices=4, optimum=True)
    check_env(environment.unwrapped, skip_render_check=True)
    environment.reset(seed=0)
    for step in range(50):
        _, reward, _, truncated, info = environment.step(environment.action_space.sample())
        assert -reward / 4 >= info["optimum_s"]
        assert truncated == (step == 49)

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from wayworks import InputError, edge
from wayworks.edge import example
from wayworks.edge.environment import ID
from wayworks.edge.learning import joint, sequential
from wayworks.edge.learning.actor_critic import AGENTS, Experience
from wayworks.edge.learning.actors import joint_outputs, option_scores
from wayworks.edge.learning.realtime import Rollouts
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

    regime = Regime(buffer=2000, discount=0.9, temperatures=(0.05, 0.002), rates=(5e-3, 5e-4))
    *_, networks = train_agent(name, regime, play, states.shape[-1], rounds, seed=0)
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


@pytest.mark.slow
def test_in_the_comparison_edrl_and_ddpg_beat_local_and_edge_and_nothing_beats_the_optimum(show):
    result = edge.compare(seeds=1, rounds=40, cases=3)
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


SHORT = {"duration_s": 30, "devices": {"count": 50}, "tasks": {"rate_per_s": 6, "deadline_s": 3}}


def first_offload(observation):
    return int(observation.reshape(7, -1)[1, 1])


def play(scenario, choose=first_offload):
    environment, total, is_done = edge.Offloading(scenario), 0, False
    observation, _ = environment.reset(seed=4)
    while not is_done:
        observation, reward, is_done, _, info = environment.step(choose(observation))
        total += reward
    return total, info


def test_the_environment_passes_gymnasiums_check_and_is_no_larger_in_a_city():
    environment = gymnasium.make(f"wayworks.edge.environment:{ID}", scenario=SHORT, render_mode=None)
    check_env(environment.unwrapped, skip_render_check=True)
    city = edge.Offloading(SHORT | {"nodes": {"count": 500}}, devices=3000)
    assert city.reset(seed=0)[0].shape == environment.observation_space.shape == (126,)
    with pytest.raises(InputError, match="whole number from 0 to 6"):
        city.step(7)


def test_the_environment_is_the_simulator_and_its_rewards_add_up_to_the_cost():
    scenario = SHORT | {
        "tasks": SHORT["tasks"] | {"energy_j": 3, "energy_of": "total"},
        "outages": {"share": 0.2},
    }
    (total, info), result = play(scenario), edge.simulate(scenario, policy=first_offload, seed=4)
    tasks = result.tasks
    assert info == {name: result.summary[name] for name in info}
    assert (tasks["over_energy"] == (tasks["total_energy_j"] > 3)).all()
    assert -total == pytest.approx(
        info["late"] + 0.25 * info["over_energy"] + 0.05 * tasks["delay_s"].sum() / 3
    )


def test_outages_a_trace_chance_mobility_and_the_action_all_change_the_reward(write):
    slots = {"slots": 10, "tasks": {"megacycles": 500, "data_mbit": 1}}
    changes = [
        {},
        {"outages": {"share": 0.5}},
        {"devices": {"speed_mps": 30}},
        {"tasks": slots["tasks"] | {"chance": 0.5}},
        {"tasks": slots["tasks"] | {"trace": write("time_s\n0\n1\n1.2\n")}},
    ]
    assert len({play(slots, lambda _: 0)[0], *(play(slots | each)[0] for each in changes)}) == 6


def test_the_default_has_a_quarter_fewer_late_tasks_than_the_solver_under_bursts():
    learned, solver = (
        sum(edge.simulate(example.BURSTY, policy=policy, seed=seed).summary["late"] for seed in range(3))
        for policy in (None, "solver")
    )
    assert learned < 0.75 * solver


@pytest.mark.parametrize(
    "change",
    [
        {"tasks": {"rate_per_s": 6, "deadline_s": 60}},
        {"cost_weight_s": 1},
        {"devices": {"energy_budget_j": 1}},
    ],
)
def test_where_the_learned_policy_would_only_do_harm_the_default_is_the_solver(change):
    assert [edge.simulate(SHORT | each).summary["policy"] for each in ({}, change)] == ["learned", "solver"]


@pytest.mark.parametrize(("method", "rounds"), [("cem", 4), ("edrl-device", 2)])
def test_a_policy_trains_on_the_simulator_and_its_file_decides_alike(method, rounds, tmp_path, show):
    scenario = SHORT | {"duration_s": 100, "devices": {"count": 200}, "bursts": {}}
    trained = edge.train(scenario, method=method, rounds=rounds)
    costs = dict(trained.methods.select("method", "cost").rows())
    assert costs[method] < costs["solver" if method == "cem" else "local"]
    show(trained)
    saved = edge.simulate(scenario, policy=tmp_path / "policy.safetensors")
    assert saved.tasks.equals(edge.simulate(scenario, policy=trained).tasks)
    with pytest.raises(InputError, match="Use it in simulate"):
        edge.decide(*edge.init(tmp_path / "example")[:2], policy=trained)


def test_a_joint_learners_rollouts_follow_on_and_pay_the_chosen_options_saving():
    rng, rollouts = np.random.default_rng(0), Rollouts(World.of(edge.Scenario.of(SHORT)), is_joint=True)
    states, actions, rewards, later, _ = rollouts.play(
        lambda seen: rng.uniform(-1, 1, (len(seen), 1, 9)), rng
    )
    assert np.array_equal(states[16:], later[:-16])
    assert np.array_equal(rewards, states[np.arange(len(states)), 0, actions[:, 0, :7].argmax(axis=1), 0])

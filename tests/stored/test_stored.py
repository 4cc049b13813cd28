"""Files that a release wrote still open, and mean what they meant.

Add files for a new format; never change these.
"""

import gzip
from pathlib import Path

import numpy as np
import pytest

from wayworks import edge, fleet, joints, terminal
from wayworks.terminal import example

FORMAT_1 = Path(__file__).with_name("format-1")
FORMAT_2 = Path(__file__).with_name("format-2")


def test_the_terminal_file_scenario_and_behaviour(write):
    behaviour = write(
        gzip.decompress((FORMAT_1 / "terminal-behaviour.safetensors.gz").read_bytes()), "behaviour"
    )
    layout = terminal.Terminal.load(FORMAT_1 / "terminal.toml")
    result = terminal.forecast(
        example.SCHEDULE,
        terminal=layout,
        scenario=FORMAT_1 / "terminal-scenario.toml",
        behaviour=behaviour,
        date=example.DATE,
        runs=5,
    )
    assert [each.servers for each in layout.security.facilities] == [12, 12]
    assert set(terminal.Behaviour.load(behaviour).zones) == set(result.zones["zone"])
    assert result.summary["scenario"]


def test_the_joints_model():
    model, times = joints.Model.load(FORMAT_1 / "joints-model.safetensors"), np.arange(512)
    trace = np.sin(times / 9) * np.exp(-np.abs(times - 130) / 40) * (times > 90)
    assert model.classes == ("cold joint", "slight", "sound")
    assert model.probabilities(trace[None].astype(np.float32))[0] == pytest.approx(
        [0.0004, 0.9984, 0.0012], abs=1e-3
    )


def test_the_joints_model_that_draws_on_its_survey():
    model, times = joints.Model.load(FORMAT_2 / "joints-model.safetensors"), np.arange(512) - 24
    periods = np.where(np.arange(25) % 5 < 2, 18, 32)[:, None] + np.arange(25)[:, None] / 25
    traces = np.sin(2 * np.pi * times / periods) * np.exp(-times / 150) * (times > 0)
    survey = {"traces": traces, "x": np.arange(25) % 5 / 10, "y": np.arange(25) // 5 / 10}
    points = joints.classify(survey, model=model, rate=250_000).points
    assert model.classes == ("deep", "shallow", "sound")
    assert points["p_sound"][10:15].to_list() == pytest.approx(
        [0.7552, 0.7314, 0.997, 0.9969, 0.9967], abs=1e-3
    )


def test_the_edge_scenario_and_policy():
    scenario = edge.Scenario.opened(FORMAT_1 / "edge-scenario.toml")
    assert (scenario.devices.count, scenario.sweep.values, scenario.outages.share) == (
        20,
        (4, 5, 6, 7, 8, 10),
        0.02,
    )
    learned, best = (
        edge.simulate({"slots": 30}, policy=each).summary["mean_delay_s"]
        for each in (FORMAT_1 / "edge-policy.safetensors", "solver")
    )
    assert learned == pytest.approx(best, rel=0.02)


def test_the_edge_policy_for_real_time():
    scenario = {"duration_s": 100, "devices": {"count": 200}, "tasks": {"rate_per_s": 8, "deadline_s": 3}}
    summary = edge.simulate(
        scenario, policy=FORMAT_1.with_name("format-2") / "edge-policy.safetensors"
    ).summary
    assert (summary["tasks"], summary["late"]) == (811, 8)
    assert summary["mean_delay_s"] == pytest.approx(1.612933, rel=1e-5)


def test_the_fleet_scenarios_and_policy():
    policy = fleet.Policy.load(FORMAT_1 / "fleet-policy.safetensors")
    assert policy.pilot(1).step([0.1, -0.05], [policy.leader_message([0, 0])]) == pytest.approx(
        [-1.620373], abs=1e-5
    )
    assert (
        fleet.simulate(FORMAT_1 / "fleet-reference.toml", controller=policy, runs=2).summary["settled"] == 2
    )
    assert fleet.simulate(FORMAT_1 / "fleet-drones.toml", runs=2).summary["settled"] == 2


def test_the_fleet_policy_with_its_floor():
    policy = fleet.Policy.load(FORMAT_1.with_name("format-2") / "fleet-policy.safetensors")
    pilot, falling = policy.pilot(1), policy.leader_message([0, 0, 0.05, 0, 0, -0.8])
    command = pilot.step([1.4, 0.1, 0.15, 0, 0, -0.8], [falling])
    assert command == pytest.approx([0.967017, -0.967017, 3.815385], abs=1e-5)
    assert pilot.status == "avoiding"

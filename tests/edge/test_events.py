"""The simulator against theory, a SimPy model, and cases worked by hand."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.edge.simpy_model import Network, write_case
from wayworks import InputError, edge
from wayworks.edge.network.workload import draw_workload
from wayworks.edge.network.world import World
from wayworks.edge.policies import DECIDERS
from wayworks.edge.simulator import FEATURES, OPTIONS, Episode

NODE = "id,x_m,y_m\nN1,0,0\n"
UPLOAD_S = 40 / (8 * np.log2(1 + 10 ** ((25 - 91 + 160) / 10) / 8e6))  # 40 Mbit from 100 m


@pytest.fixture
def replay(write):
    """Simulate a table that lists both the tasks and their devices."""

    def replay(tasks, nodes=NODE, policy=None, **scenario):
        path = write(tasks, "tasks.csv")
        files = {
            "nodes": {"file": write(nodes, "nodes.csv")},
            "devices": {"file": path},
            "tasks": {"trace": path},
        }
        return edge.simulate(scenario | files, policy=policy)

    return replay


def queue_delay(sharing, load, count):
    """Poisson arrivals at one CPU, with run times uniform from 0.1 to 1.9 s and next to nothing to upload."""
    scenario = {
        "duration_s": count / load,
        "area_m": 10,
        "nodes": {"count": 1, "cpu_ghz": 1, "sharing": sharing},
        "devices": {"count": 20_000},
        "tasks": {"rate_per_s": load, "data_mbit": 1e-6, "megacycles": [100, 1900]},
    }
    world = World.of(edge.Scenario.of(scenario))
    tasks = DECIDERS["edge"].played(world, draw_workload(world, 0)).state.tasks
    return (tasks["end"] - tasks["arrival"]).mean()


def theory(sharing, load):
    """Processor sharing's E[S] / (1 - load), or Pollaczek and Khinchine's formula."""
    return 1 / (1 - load) if sharing == "equal" else 1 + load * (1 + 1.8**2 / 12) / (2 * (1 - load))


@pytest.mark.parametrize("load", [0.3, 0.7])
@pytest.mark.parametrize("sharing", ["equal", "fcfs"])
def test_one_node_is_an_m_g_1_queue(sharing, load):
    assert queue_delay(sharing, load, 200_000) == pytest.approx(theory(sharing, load), rel=0.03)


def test_a_cloud_failures_and_dependencies_match_simpy_task_by_task(tmp_path):
    scenario, case = write_case(tmp_path, 1500)
    tasks, results = edge.simulate(scenario, policy="greedy").tasks, Network(*case).results
    delay_s, in_cloud, retries = map(list, zip(*map(results.get, tasks["id"]), strict=True))
    assert tasks["delay_s"].to_list() == pytest.approx(delay_s, abs=1e-6)
    assert (tasks["in_cloud"].to_list(), tasks["retries"].to_list()) == (in_cloud, retries)
    assert sum(retries) > 5
    assert 100 < sum(in_cloud) < tasks["node"].count() - 100


def test_a_task_is_lost_when_its_node_goes_down_and_runs_again():
    scenario = {
        "slots": 1,
        "nodes": {"count": 1},
        "devices": {"count": 1, "cpu_ghz": 0.1},
        "tasks": {"megacycles": 900_000, "data_mbit": 1},
        "outages": {"planned": [{"node": "N1", "start_s": 3, "end_s": 1000}]},
    }
    result = edge.simulate(scenario)
    assert result.tasks.select("lost_s", "retries", "node", "delay_s").row(0) == (
        3,
        1,
        None,
        pytest.approx(9003),
    )
    assert "Lost on a node that went down" in str(result)


def test_reservations_are_all_given_back_whatever_fails():
    scenario = {"slots": 40, "devices": {"count": 30}, "outages": {"share": 0.3, "mean_s": 2, "retries": 1}}
    world = World.of(edge.Scenario.of(scenario))
    state = DECIDERS["solver"].played(world, draw_workload(world, 0)).state
    assert state.tasks["retries"].max() == 2
    assert [*state.nodes["held_bandwidth"], *state.nodes["held_cpu"]] == pytest.approx([0] * 10, abs=1e-9)


def test_a_task_that_is_lost_too_often_stays_on_its_device(replay):
    blips = [{"node": "N1", "start_s": at, "end_s": at + 0.1} for at in (1, 2, 3)]
    outages = {"planned": blips, "retry_s": 0.5, "retries": 1}
    tasks = replay("x_m,y_m,data_mbit,megacycles,cpu_ghz\n100,0,40,30000,1\n", outages=outages).tasks
    assert tasks.select("retries", "delay_s").row(0) == (2, pytest.approx(2.5 + 30))


def test_a_task_waits_for_those_it_depends_on_and_a_far_cloud_is_no_help(replay):
    tasks = replay(
        "id,x_m,y_m,data_mbit,megacycles,cpu_ghz,deadline_s,depends_on\n"
        "C,100,0,40,3000,0.8,3,A; B\nA,100,0,40,3000,0.8,3,\nB,100,0,40,3000,0.8,3,A\n",
        "id,x_m,y_m,bandwidth_mhz,cpu_ghz,latency_ms,cost\nN1,0,0,8,9,1,1\ncloud,0,0,8,1000,5000,9\n",
    ).tasks.sort("id")
    assert tasks["delay_s"].to_list() == pytest.approx((UPLOAD_S + 3 / 9 + 0.001) * np.arange(1, 4))
    assert tasks.select("node", "cost").rows() == [("N1", 3)] * 3


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("id,time_s,depends_on\nA,0,B\nB,1,A\n", "leads back to this task"),
        ("id,time_s,depends_on\nA,0,\nB,1,Z\n", 'names "Z", which is no task'),
        ("time_s,priority\n0,1\n", "add --column priority="),
        ("time_s,x_m,y_m\n0,1,1\n", r"file under \[devices\] too"),
        ("time_s,SLA (ms)\n0,1\n", "the deadline_s"),
        ("arrived,megacycles\n0,1\n", "no time column"),
    ],
)
def test_a_trace_that_cannot_be_honoured_is_refused(write, rows, message):
    with pytest.raises(InputError, match=message):
        edge.simulate({"tasks": {"trace": write(rows)}})


def test_the_cloud_adds_its_backhaul_and_latency_and_its_price_can_keep_tasks_away(replay):
    tasks = "x_m,y_m,data_mbit,megacycles,cpu_ghz\n100,0,40,30000,1\n"
    cloud = {"latency_s": 0.3, "backhaul_mbps": 80, "cpu_ghz": 60, "price": 2}
    far = replay(tasks, cloud=cloud).tasks
    assert far.select("in_cloud", "delay_s", "cost").row(0) == (
        True,
        pytest.approx(UPLOAD_S + 0.5 + 0.3 + 0.5),
        60,
    )
    assert not replay(tasks, cloud=cloud, cost_weight_s=0.1).tasks["in_cloud"].any()


def test_a_batch_delays_a_task_from_its_true_arrival(replay):
    tasks = "time_s,x_m,y_m,data_mbit,megacycles,cpu_ghz\n0,100,0,40,3000,1\n10.4,100,0,40,3000,1\n"
    at_once, batched = (replay(tasks, **more).tasks["delay_s"] for more in ({}, {"slot_s": 2}))
    assert (batched - at_once).to_list() == pytest.approx([0, 1.6])


def test_solved_shares_keep_a_deadline_that_equal_ones_miss(replay, write):
    rows = "time_s,x_m,y_m,data_mbit,megacycles,cpu_ghz,deadline_s\n0,100,0,1,9000,0.1,1.2\n"
    rows += "0.1,100,0,1,9000,0.1,9\n"
    assert replay(rows, policy="edge").tasks["late"].to_list() == [False, False]
    path = write(rows)
    equal = {"nodes": {"file": write(NODE, "n.csv"), "sharing": "equal"}, "devices": {"file": path}}
    assert edge.simulate(equal | {"tasks": {"trace": path}}, policy="edge").tasks["late"].to_list() == [
        True,
        False,
    ]


@pytest.mark.parametrize("policy", ["learned", "solver", "exhaustive"])
def test_no_decision_sees_the_future(tmp_path, policy):
    scenario, _ = write_case(tmp_path, 400)
    scenario["nodes"].pop("sharing")
    whole = edge.simulate(scenario, policy=policy).tasks
    pl.read_csv(tmp_path / "tasks.csv").head(200).write_csv(tmp_path / "tasks.csv")
    cut_s = whole["time_s"][200]
    scenario["outages"]["planned"] = [
        each for each in scenario["outages"]["planned"] if each["start_s"] < cut_s
    ]
    early = edge.simulate(scenario, policy=policy).tasks.filter(pl.col("time_s") + pl.col("delay_s") < cut_s)
    assert early.height > 150
    assert early.equals(whole.filter(pl.col("id").is_in(early["id"].to_list())))


def test_the_projection_of_the_last_task_is_what_then_happens():
    """So the solver is exact for the moment: no option does better than its own, played to the end."""
    scenario = {"duration_s": 2, "nodes": {"count": 2}, "area_m": 300, "devices": {"count": 5000}}
    world = World.of(edge.Scenario.of(scenario | {"tasks": {"rate_per_s": 5, "deadline_s": 2.5}}))
    for work in (draw_workload(world, seed) for seed in range(10)):
        told, found = [], []
        for option in range(3):
            episode = Episode(world, work, "solved")
            for _ in work.arrival_s[1:]:
                episode.ask()
                episode.answer(1)
            episode.ask()
            row = dict(zip(FEATURES, episode.state.options[option], strict=True))
            episode.answer(option)
            episode.ask()
            told.append((row["late"] + row["others_late"], 2.5 * row["delay"]))
            found.append((episode.state.tasks["late"].sum(), episode.state.tasks["end"].sum()))
        assert np.diff(told, axis=0) == pytest.approx(np.diff(found, axis=0), abs=1e-6)


@settings(max_examples=40)
@given(
    st.sampled_from(["solved", "equal", "fcfs"]),
    st.integers(0, 10**6),
    st.floats(-2, 2),
    st.booleans(),
    st.booleans(),
)
def test_whatever_is_chosen_every_task_ends_and_no_node_does_more_than_it_can(
    sharing, seed, size, cloud, batch
):
    scenario = {
        "duration_s": 10,
        "slot_s": 1 if batch else None,
        "nodes": {"count": 2, "sharing": sharing, "latency_s": 0.01},
        "devices": {"count": 60},
        "tasks": {"rate_per_s": 12, "deadline_s": 3, "energy_j": 2, "data_mbit": 40 * 10**size},
        "outages": {"share": 0.2, "mean_s": 2},
        "cloud": {} if cloud else None,
    }
    rng = np.random.default_rng(seed)

    def choose(seen):
        assert np.isfinite(seen).all()
        return rng.integers(OPTIONS)

    result = edge.simulate(scenario, policy=choose, seed=seed)
    tasks = result.tasks
    assert (
        tasks["delay_s"]
        >= tasks["wait_s"] + tasks["upload_s"] + tasks["megacycles"] / 1000 / tasks["cpu_ghz"] - 1e-6
    ).all()
    assert result.loads.select(pl.max_horizontal("bandwidth_use", "cpu_use").max()).item() <= 1 + 1e-9
    assert (tasks["late"] == (tasks["delay_s"] > 3)).all()


@pytest.mark.parametrize(
    ("scenario", "mean_delay_s", "late"),
    [
        ({"slots": 100}, 1.405970353622417, 0),
        ({"slots": 100, "devices": {"count": 20}, "tasks": {"deadline_s": 3}}, 1.9477020775753748, 7),
        ({"slots": 100, "devices": {"energy_budget_j": 0.9, "speed_mps": 30}}, 1.5818366262465016, 0),
    ],
)
def test_the_papers_slots_give_what_a_slot_by_slot_loop_gave(scenario, mean_delay_s, late):
    summary = edge.simulate(scenario).summary
    assert (summary["mean_delay_s"], summary["late"]) == (pytest.approx(mean_delay_s, rel=1e-6), late)


def test_melbourne_is_as_late_with_short_batches_as_with_none(real_data):
    city = {
        "nodes": {"file": real_data / "edge" / "melbourne_sites.csv", "count": 20},
        "devices": {"file": real_data / "edge" / "melbourne_users.csv"},
        "tasks": {"deadline_s": 3, "trace": real_data / "edge" / "azure_arrivals.csv"},
    }
    at_once, batched = (edge.simulate(city | more).summary["late_share"] for more in ({}, {"slot_s": 0.1}))
    assert at_once == pytest.approx(batched, abs=0.02)
    assert at_once > 0

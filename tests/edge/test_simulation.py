import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect
from scipy import stats

from wayworks import InputError, edge
from wayworks.edge.workflow.shared.one_slot import node_loads

BUSY = {
    "slots": 60,
    "devices": {"count": 30, "speed_mps": 20},
    "tasks": {"deadline_s": 3},
    "fading": {"rayleigh": True},
    "outages": {"share": 0.2, "mean_s": 10},
}


def test_a_slow_device_falls_behind_as_lindleys_recursion_says():
    result = edge.simulate({"slots": 40, "devices": {"count": 1, "cpu_ghz": 0.6}}, policy="local")
    waits = [0]
    for run_s in result.tasks["megacycles"][:-1] / 600:
        waits.append(max(0, waits[-1] + run_s - 3))
    assert result.tasks["wait_s"].to_list() == pytest.approx(waits)
    assert "Work arrives faster" in str(result)


@pytest.mark.parametrize("policy", ["solver", "edge"])
def test_work_that_spans_slots_never_overfills_a_node(policy):
    tasks = (
        edge.simulate(BUSY, policy=policy)
        .tasks.drop_nulls("node")
        .filter(retries=0)
        .with_columns(start=pl.col("time_s") + pl.col("wait_s"))
    )
    assert (tasks["delay_s"] > 3).any()
    for served in tasks.partition_by("node"):
        start = served["start"].to_numpy()
        for column, end, most in (
            ("bandwidth_mhz", start + served["upload_s"].to_numpy(), 8),
            ("cpu_ghz", (served["time_s"] + served["delay_s"]).to_numpy(), 9),
        ):
            running = (start[:, None] >= start) & (start[:, None] < end - 1e-9)
            assert (running @ served[column].to_numpy()).max() <= most + 1e-9


def test_a_seed_repeats_itself_and_every_policy_meets_the_same_tasks():
    first, again, local = (
        edge.simulate(BUSY, policy=policy).tasks for policy in ("solver", "solver", "local")
    )
    assert first.equals(again)
    assert first["megacycles"].equals(local["megacycles"])


def test_the_loads_of_many_tasks_repeat_to_the_last_digit():
    rng, nodes = (
        np.random.default_rng(0),
        pl.DataFrame({"id": list("abcde"), "bandwidth_mhz": 8, "cpu_ghz": 9}),
    )
    tasks = pl.DataFrame(
        {"node": rng.choice(nodes["id"], 50_000), "delay_s": rng.random(50_000), "late": False}
    )
    assert len({node_loads(nodes, tasks).write_csv() for _ in range(200)}) == 1


def test_outages_take_their_share_of_the_time_and_a_planned_one_empties_its_node():
    assert edge.simulate(
        {"duration_s": 20_000, "tasks": {"rate_per_s": 0.01}, "outages": BUSY["outages"]}, policy="local"
    ).loads["down_share"].mean() == pytest.approx(0.2, abs=0.03)
    planned = {"slots": 30, "outages": {"planned": [{"node": "n1", "start_s": 30, "end_s": 60}]}}
    times = edge.simulate(planned).tasks.filter(node="N1", wait_s=0)["time_s"]
    assert (times.is_between(30, 59).any(), (times < 30).any(), (times >= 60).any()) == (False, True, True)
    with pytest.raises(InputError, match="is no node"):
        edge.simulate({"outages": {"planned": [{"node": "N9", "start_s": 0, "end_s": 1}]}})


def test_an_average_energy_budget_is_kept_and_costs_less_delay_than_a_cap_for_each_task():
    moving = {"count": 10, "speed_mps": 30}
    free, budget, capped = (
        edge.simulate({"slots": 300, "devices": moving | devices, "tasks": tasks}).summary
        for devices, tasks in (({}, {}), ({"energy_budget_j": 0.9}, {}), ({}, {"energy_j": 0.9}))
    )
    assert budget["mean_energy_j"] < 0.9 < free["mean_energy_j"]
    assert free["mean_delay_s"] < budget["mean_delay_s"] < capped["mean_delay_s"]


def test_the_sweep_names_the_least_network_that_surely_meets_the_target(show):
    result = edge.demo()
    tried, answers = {row["value"]: row for row in result.sweep.to_dicts()}, result.summary["sweep"]
    least, spare = answers["least"], answers["least_with_one_down"]
    assert tried[least]["late_high"] <= 0.05 < tried[least - 1]["late_high"]
    assert tried[spare]["down_late_high"] <= 0.05 < tried[spare - 1]["down_late_high"]
    expect(show(result).locator(".headlines")).to_contain_text(f"is {least} nodes")


def test_the_sweeps_figures_are_those_of_separate_runs_and_it_searches_between_its_values():
    scenario = {"duration_s": 100, "devices": {"count": 100}, "nodes": {"count": 4}}
    scenario["tasks"] = {"rate_per_s": 3, "deadline_s": 3}
    result = edge.simulate(
        scenario | {"sweep": {"over": "capacity", "values": [0, 8], "late_target": 0.1}}, seeds=3
    )
    tried, answers = result.sweep, result.summary["sweep"]
    assert tried["offloaded"][0] == 0
    assert 1 < answers["least"] / tried.filter(pl.col("late_high") > 0.1)["value"].max() <= 1.03

    def late_shares(**more):
        scale = answers["least_with_one_down"]
        nodes = {"nodes": {"count": 4, "bandwidth_mhz": 8 * scale, "cpu_ghz": 9 * scale}}
        return [edge.simulate(scenario | nodes | more, seed=seed).summary["late_share"] for seed in range(3)]

    def top(shares):
        return stats.t.interval(0.95, 2, np.mean(shares), stats.sem(shares))[1]

    row = tried.filter(value=answers["least_with_one_down"]).row(0, named=True)
    down = [{"planned": [{"node": f"N{number}", "start_s": 0, "end_s": 1e9}]} for number in range(1, 5)]
    assert row["late_high"] == pytest.approx(top(late_shares()))
    assert row["down_late_high"] == pytest.approx(max(top(late_shares(outages=each)) for each in down))


def test_a_sweep_on_the_papers_slots_says_when_nothing_is_enough():
    scenario = {"slots": 5, "tasks": {"deadline_s": 0.01}, "sweep": {"values": [0, 2], "seeds": 2}}
    assert "Nothing that was tried, up to 2 nodes" in str(edge.simulate(scenario))


def test_a_real_trace_replays_on_real_sites(real_data, write):
    folder = (real_data / "edge").as_posix()
    scenario = f"""slots = 100
[nodes]
file = "{folder}/melbourne_sites.csv"
count = 20
[devices]
file = "{folder}/melbourne_users.csv"
[tasks]
trace = "{folder}/azure_arrivals.csv"
size_column = "ContextTokens"
"""
    trace = pl.read_csv(f"{folder}/azure_arrivals.csv", try_parse_dates=True)
    early = trace.filter((pl.col("TIMESTAMP") - pl.col("TIMESTAMP").min()).dt.total_seconds() < 300)
    result = edge.simulate(write(scenario, "scenario.toml"))
    assert (result.summary["nodes"], result.summary["devices"]) == (20, 816)
    assert np.sort(result.tasks["data_mbit"]) == pytest.approx(
        np.sort(55 * early["ContextTokens"] / trace["ContextTokens"].mean())
    )

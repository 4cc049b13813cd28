"""The solver beside SCIP at 30 devices, then on Melbourne, then on ever larger networks."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from pyscipopt import Model, quicksum

from benchmarks.edge.cases import with_sizes, write_network
from benchmarks.measuring import DATA, command, seconds
from wayworks import edge
from wayworks.edge.model import Slot, rank, upload_s
from wayworks.edge.network.world import World
from wayworks.edge.solver import allocate, solve


def quadratic_model(slot: Slot) -> tuple[Model, dict]:
    """Upload time as c + b / w, exact at the whole bandwidth and at half of it.

    Useless links are left out.
    """
    whole, half = (
        upload_s(slot.data_mbit[:, None], share * slot.bandwidth_mhz, slot.signal_mhz) for share in (1, 0.5)
    )
    run = slot.gigacycles[:, None] / slot.cpu_ghz
    model = Model()
    model.hideOutput()
    links = {
        (i, j): model.addVar(vtype="B") for i, j in np.argwhere(whole + run < slot.local_s[:, None]).tolist()
    }
    total = quicksum((2 * whole[link] - half[link] - slot.local_s[link[0]]) * x for link, x in links.items())
    for task in {task for task, _ in links}:
        model.addCons(quicksum(x for link, x in links.items() if link[0] == task) <= 1)
    for node, work in ((node, work) for node in range(len(slot.cpu_ghz)) for work in (half - whole, run)):
        load, cost = model.addVar(), model.addVar()
        model.addCons(load == quicksum(work[link] ** 0.5 * x for link, x in links.items() if link[1] == node))
        model.addCons(load * load <= cost)
        total += cost
    model.setObjective(total)
    return model, links


def beside_scip(cases: int = 40) -> None:
    slots, rows = World.of(edge.Scenario().with_devices(30)).draw_slots(np.random.default_rng(1), cases), []
    solve(slots[0])
    for slot in (slots[case] for case in range(cases)):
        (model, links), node, ours = quadratic_model(slot), np.full(30, -1), solve(slot)
        times = seconds(solve, slot), seconds(model.optimize)
        for (task, at), x in links.items():
            node[task] = at if model.getVal(x) > 0.5 else node[task]
        rows.append(
            (*times, ours.optimal, rank(slot, allocate(slot, node))[2] / rank(slot, ours.allocation)[2] - 1)
        )
    ours, theirs, proven, worse = np.array(rows).T
    print(
        f"30 devices: {ours.mean() * 1e3:.2f} ms, SCIP {theirs.mean() * 1e3:.0f} ms, "
        f"{theirs.mean() / ours.mean():.0f} times; {proven.mean():.0%} proven; SCIP's decisions are "
        f"{worse.min():.4%} to {worse.max():.4%} slower"
    )


def melbourne() -> None:
    sites, users = DATA / "edge" / "melbourne_sites.csv", pl.read_csv(DATA / "edge" / "melbourne_users.csv")
    for limits in ({}, {"deadline_s": 3}):
        slots = [with_sizes(users, seed).with_columns(**limits) for seed in range(100, 110)]
        found = pl.DataFrame([edge.decide(sites, tasks).summary for tasks in slots]).select("gap", "late")
        took = np.median([seconds(edge.decide, sites, tasks) for tasks in slots[:3]])
        print(
            f"Melbourne {limits}: gap {found['gap'].mean():.2%}, at most {found['gap'].max():.2%}; "
            f"{found['late'].mean():.1f} late; {took:.2f} s"
        )


def growing(folder: Path) -> None:
    for count in (30, 1250, 2500, 5000, 10_000):
        nodes, tasks = write_network(folder, count)
        took, megabytes = command(
            "edge", "decide", "--nodes", nodes, "--tasks", tasks, "--out", folder / "out"
        )
        gap = pl.read_json(folder / "out" / "summary.json")["gap"].item()
        print(f"{count:,} devices: gap {gap:.2%}; the command takes {took:.2f} s and {megabytes:.0f} MB")


if __name__ == "__main__":
    beside_scip()
    with TemporaryDirectory() as scratch:
        growing(Path(scratch))
    melbourne()

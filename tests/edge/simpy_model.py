"""A small network with a cloud, failures and dependencies, and the same network modelled again in SimPy."""

from math import hypot, log2

import numpy as np
import polars as pl
import simpy

NODES = [(0, 0, 8, 4, 0.0), (150, 0, 6, 3, 0.02)]  # x, y, MHz, GHz and latency
CLOUD = {"latency_s": 0.2, "backhaul_mbps": 120, "cpu_ghz": 12}
DEVICES, RATE_PER_S, RETRY_S = 12, 2.5, 0.25


def write_case(folder, count, seed=0):
    """The scenario, with what the SimPy model needs. Every third task waits for the one before."""
    rng = np.random.default_rng(seed)
    devices = pl.DataFrame(
        {
            "id": [f"D{number}" for number in range(DEVICES)],
            "x_m": rng.uniform(-50, 200, DEVICES),
            "y_m": rng.uniform(20, 100, DEVICES),
            "cpu_ghz": rng.uniform(0.5, 1.5, DEVICES),
        }
    )
    tasks = pl.DataFrame(
        {
            "id": [f"T{number}" for number in range(count)],
            "time_s": np.append(0, rng.exponential(1 / RATE_PER_S, count - 1).cumsum()),
            "device": devices["id"].gather(rng.integers(DEVICES, size=count)),
            "data_mbit": rng.uniform(15, 60, count),
            "megacycles": rng.uniform(1000, 4000, count),
            "depends_on": [f"T{number - 1}" if number % 3 == 2 else None for number in range(count)],
        }
    )
    nodes = pl.DataFrame(
        NODES, ["x_m", "y_m", "bandwidth_mhz", "cpu_ghz", "latency_s"], orient="row", strict=False
    )
    for name, table in {"nodes": nodes, "devices": devices, "tasks": tasks}.items():
        table.write_csv(folder / f"{name}.csv")
    outages = [
        (turn % 2, 20.5 + 60 * turn, 28.5 + 60 * turn) for turn in range(int(tasks["time_s"][-1] // 60))
    ]
    scenario = {
        "nodes": {"file": folder / "nodes.csv", "sharing": "equal"},
        "devices": {"file": folder / "devices.csv"},
        "tasks": {"trace": folder / "tasks.csv", "deadline_s": 3},
        "cloud": CLOUD,
        "outages": {
            "retry_s": RETRY_S,
            "planned": [
                {"node": str(node + 1), "start_s": start, "end_s": end} for node, start, end in outages
            ],
        },
    }
    return scenario, (devices.to_dicts(), tasks.to_dicts(), outages)


class SharedServer:
    """Processor sharing. A job's `speed` gives its rate at a share of the server."""

    def __init__(self, env):
        self.env, self.jobs, self.since, self.timer = env, {}, 0.0, None

    def serve(self, work, speed):
        done = self.env.event()
        self.catch_up()
        self.jobs[done] = [work, speed, 0.0]
        self.plan()
        return done

    def catch_up(self):
        for job in self.jobs.values():
            job[0] -= job[2] * (self.env.now - self.since)
        self.since = self.env.now

    def plan(self):
        self.timer = None
        if self.jobs:
            for job in self.jobs.values():
                job[2] = job[1](1 / len(self.jobs))
            done, (left, _, rate) = min(self.jobs.items(), key=lambda each: each[1][0] / each[1][2])
            self.timer = self.env.timeout(max(left / rate, 0), done)
            self.timer.callbacks.append(self.finish)

    def finish(self, timer):
        if timer is self.timer:
            self.catch_up()
            del self.jobs[timer.value]
            timer.value.succeed(True)
            self.plan()

    def fail(self):
        for done in self.jobs:
            done.succeed(False)
        self.jobs, self.timer = {}, None


class Node:
    def __init__(self, env, x, y, mhz, ghz, latency):
        self.x, self.y, self.mhz, self.ghz, self.latency = x, y, mhz, ghz, latency
        self.radio, self.cpu, self.is_up = SharedServer(env), SharedServer(env), True

    def mbps(self, device):
        km = max(hypot(device["x_m"] - self.x, device["y_m"] - self.y), 10) / 1000
        signal_mhz = 10 ** ((25 + 160 - 126) / 10) * km**-3.5 / 1e6
        return lambda share: share * self.mhz * log2(1 + signal_mhz / (share * self.mhz))


class Network:
    """Each task goes where it looks quickest, at an equal share."""

    def __init__(self, devices, tasks, outages):
        self.env = env = simpy.Environment()
        self.nodes, self.backhaul_free, self.results = [Node(env, *each) for each in NODES], 0.0, {}
        self.devices = {
            each["id"]: (
                number,
                each["cpu_ghz"],
                simpy.Resource(env),
                [node.mbps(each) for node in self.nodes],
            )
            for number, each in enumerate(devices)
        }
        self.processes = {}
        env.process(self.arrivals(tasks))
        env.process(self.outages(outages))
        env.run()

    def arrivals(self, tasks):
        for task in tasks:
            yield self.env.timeout(max(task["time_s"] - self.env.now, 0))
            self.processes[task["id"]] = self.env.process(self.task(task))

    def outages(self, outages):
        for number, start, end in outages:
            node = self.nodes[number]
            yield self.env.timeout(start - self.env.now)
            node.is_up = False
            node.radio.fail()
            node.cpu.fail()
            yield self.env.timeout(end - start)
            node.is_up = True

    def task(self, task):
        if task["depends_on"]:
            yield self.processes[task["depends_on"]]
        number, ghz, device, links = self.devices[task["device"]]
        with device.request() as turn:
            yield turn
            retries = 0
            while not (
                place := (yield from self.attempt(task["data_mbit"], task["megacycles"] / 1000, ghz, links))
            ):
                retries += 1
                yield self.env.timeout(RETRY_S + 1e-11 * number)  # those lost together retry in order
        self.results[task["id"]] = self.env.now - task["time_s"], place == "cloud", retries

    def beyond_node_s(self, mbit, cycles):
        queued = max(self.backhaul_free - self.env.now, 0)
        return queued + mbit / CLOUD["backhaul_mbps"] + CLOUD["latency_s"] + cycles / CLOUD["cpu_ghz"]

    def attempt(self, mbit, cycles, ghz, links):
        choices = [(cycles / ghz, "device", None, None)]
        for node, link in zip(self.nodes, links, strict=True):
            if node.is_up:
                sent = mbit / link(1 / (1 + len(node.radio.jobs)))
                run = cycles * (1 + len(node.radio.jobs) + len(node.cpu.jobs)) / node.ghz
                choices.append((sent + run + node.latency, "node", node, link))
                choices.append((sent + self.beyond_node_s(mbit, cycles), "cloud", node, link))
        seconds, place, node, link = min(choices, key=lambda each: each[0])
        if node and not (yield node.radio.serve(mbit, link)):
            return None
        if place == "node":
            if not (yield node.cpu.serve(cycles, lambda share: share * node.ghz)):
                return None
            seconds = node.latency
        elif place == "cloud":
            seconds = self.beyond_node_s(mbit, cycles)
            self.backhaul_free = max(self.backhaul_free, self.env.now) + mbit / CLOUD["backhaul_mbps"]
        yield self.env.timeout(seconds)
        return place

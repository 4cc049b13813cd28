"""Clients ask `wayworks edge serve` about 30 devices, each answer is checked, and then it is overloaded."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from urllib.parse import urlsplit

import numpy as np
import polars as pl

from benchmarks.edge.cases import write_network
from wayworks import edge

REQUESTS, CLIENTS, DISTINCT = 1600, 16, 100
SPANS = {
    "x_m": (0, 500),
    "y_m": (0, 500),
    "data_mbit": (15, 95),
    "megacycles": (1e3, 4e3),
    "cpu_ghz": (0.5, 1.5),
}


def ask(address: str, bodies: list[bytes]) -> list[tuple[float, int, bytes]]:
    connection, answers = HTTPConnection(address), []
    for body in bodies:
        start = perf_counter()
        connection.request("POST", "/decide", body, {"Content-Type": "application/json"})
        answer = connection.getresponse()
        content = answer.read()
        answers.append((perf_counter() - start, answer.status, content))
    return answers


def load(address: str, nodes: Path, clients: int, requests: int, **limits: float) -> None:
    rng = np.random.default_rng(0)
    slots = [
        pl.DataFrame({name: rng.uniform(*span, 30) for name, span in SPANS.items()}).with_columns(**limits)
        for _ in range(DISTINCT)
    ]
    bodies = [json.dumps({"tasks": tasks.to_dicts()}).encode() for tasks in slots]
    expected = [edge.decide(nodes, tasks).decisions.to_dicts() for tasks in slots]
    shares, start = np.arange(requests).reshape(clients, -1) % DISTINCT, perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        answers = [
            each
            for part in pool.map(lambda share: ask(address, [bodies[i] for i in share]), shares)
            for each in part
        ]
    rate = requests / (perf_counter() - start)
    right = sum(
        status == 200 and json.loads(body)["decisions"] == expected[i]
        for i, (_, status, body) in zip(shares.flat, answers, strict=True)
    )
    median, worst = 1000 * np.percentile([took for took, _, _ in answers], [50, 99])
    print(
        f"{clients} clients {limits}: {right:,} of {requests:,} equal the library's, and "
        f"{sum(each[1] == 503 for each in answers)} are refused; median {median:.1f} ms, "
        f"99% {worst:.1f} ms, {rate:.0f} a second"
    )


def hard_body(time_limit_s: float) -> dict:
    rng = np.random.default_rng(0)
    tasks = pl.DataFrame({name: rng.uniform(*span, 90) for name, span in SPANS.items()}).with_columns(
        deadline_s=3, energy_j=1.5
    )
    return {
        "tasks": tasks.to_dicts(),
        "nodes": [{"x_m": 250, "y_m": 250 + i % 4} for i in range(16)],
        "time_limit_s": time_limit_s,
    }


def hard_case(address: str) -> None:
    ((took, _, answer),) = ask(address, [json.dumps(hard_body(0.5)).encode()])
    print(
        f"A hard case with a limit of 0.5 s: {took:.2f} s, optimal: "
        f"{json.loads(answer)['summary']['optimal']}"
    )


def overload(address: str) -> None:
    """Eight requests of 10,000 tasks at once, then 42 long ones that hang up. Small ones go on throughout."""
    with TemporaryDirectory() as folder:
        nodes, tasks = map(pl.read_csv, write_network(Path(folder), 10_000))
    greedy_s = edge.decide(nodes, tasks, policy="greedy", time_limit=1e-3).summary["mean_delay_s"]
    large = json.dumps({"tasks": tasks.to_dicts(), "nodes": nodes.to_dicts()}).encode()
    small, probes = [json.dumps({"tasks": tasks.head(1).with_columns(x_m=9, y_m=9).to_dicts()}).encode()], []
    with ThreadPoolExecutor(8) as pool:
        asked = [pool.submit(ask, address, [large]) for _ in range(8)]
        while not all(each.done() for each in asked):
            probes += ask(address, small)
            sleep(0.02)
    answers = [each.result()[0] for each in asked]
    delays = [json.loads(body)["summary"]["mean_delay_s"] for _, status, body in answers if status == 200]
    print(f"Eight large: {[each[1] for each in answers]}; mean delays {delays}, greedy {greedy_s:.4f}")
    connections = [HTTPConnection(address) for _ in range(42)]
    for connection in connections:
        connection.request("POST", "/decide", json.dumps(hard_body(60)), {"Content-Type": "application/json"})
    for _ in range(30):
        probes += ask(address, small)
        sleep(0.05)
    for connection in connections:
        connection.close()
    start, health = perf_counter(), HTTPConnection(address)
    while health.request("GET", "/health") or json.loads(health.getresponse().read())["running"]:
        sleep(0.02)
    print(f"42 clients hang up: their work stops within {perf_counter() - start:.2f} s")
    answered = sum(status == 200 for _, status, _ in probes)
    print(f"Small requests: {answered} of {len(probes)} answered, the slowest in {max(probes)[0]:.2f} s")


def main() -> None:
    with TemporaryDirectory() as folder:
        nodes = edge.init(folder)[0]
        line = [sys.executable, "-m", "wayworks", "edge", "serve", "--port", "0", "--nodes", nodes]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = urlsplit(server.stdout.readline().split()[1]).netloc
                load(address, nodes, 1, 500)
                load(address, nodes, CLIENTS, REQUESTS)
                load(address, nodes, CLIENTS, REQUESTS, deadline_s=3)
                hard_case(address)
                overload(address)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()

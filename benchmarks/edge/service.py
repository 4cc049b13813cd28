"""16 clients send 10,000 requests of 30 devices to `wayworks edge serve`, and each answer is checked."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlsplit

import numpy as np
import polars as pl

from wayworks import edge

REQUESTS, CLIENTS, DISTINCT = 10_000, 16, 500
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
        f"{clients} clients {limits}: {right:,} of {requests:,} equal the library's; median {median:.1f} ms, "
        f"99% {worst:.1f} ms, {rate:.0f} a second"
    )


def hard_case(address: str) -> None:
    rng = np.random.default_rng(0)
    tasks = pl.DataFrame({name: rng.uniform(*span, 90) for name, span in SPANS.items()}).with_columns(
        deadline_s=3, energy_j=1.5
    )
    body = {
        "tasks": tasks.to_dicts(),
        "nodes": [{"x_m": 250, "y_m": 250 + i % 4} for i in range(16)],
        "time_limit_s": 0.5,
    }
    ((took, _, answer),) = ask(address, [json.dumps(body).encode()])
    print(
        f"A hard case with a limit of 0.5 s: {took:.2f} s, optimal: "
        f"{json.loads(answer)['summary']['optimal']}"
    )


def main() -> None:
    with TemporaryDirectory() as folder:
        nodes = edge.init(folder)[0]
        line = [sys.executable, "-m", "wayworks", "edge", "serve", "--port", "0", "--nodes", nodes]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = urlsplit(server.stdout.readline().split()[1]).netloc
                load(address, nodes, 1, 1000)
                load(address, nodes, CLIENTS, REQUESTS)
                load(address, nodes, CLIENTS, REQUESTS, deadline_s=3)
                hard_case(address)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()

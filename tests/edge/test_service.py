import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import polars as pl
import pytest

from wayworks import edge


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    nodes, tasks, _ = edge.init(tmp_path_factory.mktemp("example"))
    return nodes, pl.read_csv(tasks, comment_prefix="#")


@pytest.fixture(scope="module")
def client(example):
    line = [
        sys.executable,
        "-m",
        "wayworks",
        "edge",
        "serve",
        "--port",
        "0",
        "--nodes",
        example[0],
        "--time-limit",
        "30",
    ]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        with httpx.Client(
            base_url=server.stdout.readline().split()[1].removesuffix("docs"), timeout=60, trust_env=False
        ) as client:
            yield client
        server.terminate()


def test_sixteen_clients_get_the_librarys_answers(client, example):
    slots = [example[1].with_columns(pl.col("data_mbit").shuffle(seed)) for seed in range(48)]
    with ThreadPoolExecutor(16) as pool:
        answers = list(
            pool.map(lambda tasks: client.post("decide", json={"tasks": tasks.to_dicts()}).json(), slots)
        )
    assert [each["decisions"] for each in answers] == [
        edge.decide(example[0], tasks).decisions.to_dicts() for tasks in slots
    ]


def test_health_and_the_openapi_document(client):
    assert client.get("health").json()["status"] == "ok"
    assert "deadline_s" in client.get("openapi.json").json()["components"]["schemas"]["Task"]["properties"]
    assert client.get("docs").status_code == 200


TASK = {"x_m": 0, "y_m": 0, "data_mbit": 20, "megacycles": 3000, "cpu_ghz": 1}


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("{", 422, "not JSON"),
        ("[]", 422, "The request"),
        ("", 422, "missing"),
        ("[" * 100_000, 400, ""),
        ({"tasks": []}, 422, "too few"),
        ({"tasks": [TASK | {"data_mbit": float("nan")}]}, 422, "tasks entry 1, data_mbit"),
        ({"tasks": [TASK | {"deadline": 3}]}, 422, 'Did you mean "deadline_s"'),
        ({"tasks": [TASK | {"id": "\ud800"}]}, 422, "id"),
        ({"tasks": [TASK | {"id": "a"}] * 2}, 422, "same id"),
        ({"tasks": [TASK | {"y_m": None}]}, 422, "x_m and y_m"),
        ({"tasks": [TASK | {"loss_db": {"far": 90}}]}, 422, "no node's id"),
        ({"tasks": [TASK] * 10_001}, 422, "too many"),
        ({"tasks": [TASK], "time_limit_s": 1e9}, 422, "time_limit_s"),
        (" " * 5_000_001, 413, "over the limit"),
    ],
    ids=range(14),
)
def test_a_bad_request_gets_a_4xx_answer(client, body, status, message):
    answer = client.post(
        "decide",
        content=body if isinstance(body, str) else json.dumps(body),
        headers={"content-type": "application/json"},
    )
    assert (answer.status_code, message in answer.json().get("message", "")) == (status, True)


def test_a_hard_case_comes_back_unproven_at_its_time_limit(client, example):
    tasks = pl.concat([example[1].drop("id")] * 3).with_columns(energy_j=1.0).to_dicts()
    summary = client.post(
        "decide", json={"tasks": tasks, "nodes": [{"x_m": 250, "y_m": 250}] * 12, "time_limit_s": 0.02}
    ).json()["summary"]
    assert (summary["optimal"], summary["gap"] > 0) == (False, True)

import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import httpx
import numpy as np
import polars as pl
import pytest

from tests.edge.cases import random_slot
from wayworks import edge
from wayworks.common.parallel import usable_cores
from wayworks.edge.model import outcome
from wayworks.edge.service.bodies import Answer
from wayworks.edge.service.reservations import Reservations
from wayworks.edge.solver import solve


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
            waiting = send_and_stay(client, HARD)
            wait_for(client, running=1)
        server.send_signal(signal.SIGINT)
        server.wait(30)  # Ctrl-C stops it, well before the 60 s that the request asked for
        waiting.close()


def hard_tasks(count, side_m=500, **limits):
    rng = np.random.default_rng(0)
    spans = {
        "x_m": (0, side_m),
        "y_m": (0, side_m),
        "data_mbit": (15, 95),
        "megacycles": (1e3, 4e3),
        "cpu_ghz": (0.5, 1.5),
    }
    return pl.DataFrame({name: rng.uniform(*span, count) for name, span in spans.items()}).with_columns(
        **limits
    )


HARD = {
    "tasks": hard_tasks(1500, deadline_s=3, energy_j=1.5).to_dicts(),
    "nodes": [{"x_m": 250, "y_m": 250 + number} for number in range(200)],
    "time_limit_s": 60,
}


def send_and_stay(client, body):
    connection = HTTPConnection(client.base_url.host, client.base_url.port)
    connection.request("POST", "/decide", json.dumps(body), {"Content-Type": "application/json"})
    return connection


def wait_for(client, **health):
    for _ in range(400):
        if health.items() <= (answer := client.get("health")).json().items():
            return answer
        time.sleep(0.05)
    pytest.fail(f"the health check never said {health}")


def ask(client, **body):
    """As a client should: again after a 503."""
    while (answer := client.post("decide", json=body)).status_code == 503:
        pass
    return answer.json()


def test_sixteen_clients_get_the_librarys_answers(client, example):
    slots = [example[1].with_columns(pl.col("data_mbit").shuffle(seed)) for seed in range(32)]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda tasks: ask(client, tasks=tasks.to_dicts()), slots))
    assert [each["decisions"] for each in answers] == [
        edge.decide(example[0], tasks).decisions.to_dicts() for tasks in slots
    ]


def test_the_schema_is_true_and_its_page_needs_no_network(client, browser):
    schema = client.get("openapi.json").json()
    bodies, answers = schema["components"]["schemas"], schema["paths"]["/decide"]["post"]["responses"]
    for question, status in (({"tasks": [TASK]}, "200"), ({"tasks": []}, "422")):
        promised = bodies[answers[status]["content"]["application/json"]["schema"]["$ref"].split("/")[-1]]
        assert set(ask(client, **question)) == set(promised["properties"])
    answer = ask(client, tasks=[TASK])
    assert Answer.model_validate(answer).model_dump() == answer
    assert ("503" in answers, "HTTPValidationError" in bodies) == (True, False)
    page = browser.new_page(offline=True)
    page.set_content(client.get("docs").text)
    assert all(word in page.inner_text("body") for word in ("POST /decide", "deadline_s", "timed_out"))


def test_long_work_is_bounded_leaves_room_for_small_requests_and_stops_when_its_clients_leave(client):
    connections = [send_and_stay(client, HARD) for _ in range(usable_cores() + 4)]
    assert wait_for(client, status="overloaded").status_code == 503
    refused = client.post("decide", json={"tasks": [TASK], "time_limit_s": 60})
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert client.post("decide", json={"tasks": [TASK]}).status_code == 200
    for connection in connections:
        connection.close()
    wait_for(client, status="ok", running=0, waiting=0)


def test_with_no_time_a_large_request_is_still_no_worse_than_greedy(client):
    tasks, nodes = hard_tasks(2000, 2000), hard_tasks(300, 2000).select(x_m="y_m", y_m="x_m")
    summary = ask(client, tasks=tasks.to_dicts(), nodes=nodes.to_dicts(), time_limit_s=1e-6)["summary"]
    greedy = edge.decide(nodes, tasks, policy="greedy", time_limit=1e-6).summary
    assert summary["timed_out"]
    assert summary["mean_delay_s"] <= greedy["mean_delay_s"] < 0.9 * greedy["local_delay_s"]


def test_reserved_shares_are_not_given_twice_until_they_are_released(client):
    task = TASK | {"x_m": 250, "y_m": 250, "data_mbit": 1e5, "megacycles": 1e8}
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: ask(client, tasks=[task], reserve=True, share=0.5), range(12)))
    given = pl.DataFrame([each["decisions"][0] for each in answers]).drop_nulls("node")
    assert given.group_by("node").agg(pl.sum("cpu_ghz"))["cpu_ghz"].to_list() == pytest.approx([9] * 5)
    assert ask(client, tasks=[task])["decisions"][0]["node"] is None
    for each in answers:
        assert client.delete(f"reservations/{each['reservation']}").status_code == 204
    assert ask(client, tasks=[task])["decisions"][0]["cpu_ghz"] == pytest.approx(9)


def test_a_reservation_frees_its_bandwidth_after_the_upload_and_its_cpu_at_the_end():
    slot, now = random_slot(0, 1, 1), [0.0]
    allocation, held = solve(slot).allocation, Reservations(lambda: now[0])
    held.keep(slot, allocation)
    result, seen = outcome(slot, allocation), []
    for now[0] in (0, result.upload_s[0] + 1e-6, result.delay_s[0] + 1e-6):
        seen.append((held.offered(slot).bandwidth_mhz[0] > 0, held.offered(slot).cpu_ghz[0] > 0, len(held)))
    assert seen == [(False, False, 1), (True, False, 1), (True, True, 0)]


TASK = {"x_m": 0, "y_m": 0, "data_mbit": 20, "megacycles": 3000, "cpu_ghz": 1}


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("{", 422, "not JSON"),
        ("[]", 422, "The request"),
        ("", 422, "missing"),
        ("[" * 100_000, 422, "not JSON"),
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
    assert (summary["optimal"], summary["gap"] > 0, summary["timed_out"]) == (False, True, True)

"""`--cluster`, against a real scheduler and real workers on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from distributed import Client

from benchmarks.terminal.queue_logs import Truth, simulate_log
from tests.terminal.synthetic import airport
from wayworks import InputError, edge, fleet, joints, terminal
from wayworks.common import cluster

pytestmark = pytest.mark.slow
DASK = Path(sys.executable).with_name("dask")


@contextmanager
def running(*arguments, folder):
    folder.mkdir()
    with subprocess.Popen([DASK, *arguments], cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    file = folder / "scheduler.json"
    options = [
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        file,
    ]
    with running("scheduler", *options, folder=folder / "scheduler") as scheduler:
        while not (file.exists() and file.read_text().strip().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        yield json.loads(file.read_text())["address"]


@pytest.fixture
def workers(address, tmp_path):
    """Two, each in its own empty folder."""
    options = [
        address,
        "--host",
        "127.0.0.1",
        "--nthreads",
        "1",
        "--no-nanny",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with Client(address, set_as_default=False) as client:
        with ExitStack() as stack:
            for each in range(2):
                stack.enter_context(running("worker", *options, folder=tmp_path / f"worker{each}"))
            client.wait_for_workers(2, timeout=120)
            yield client
        while client.nthreads():  # so that the next test does not count these
            time.sleep(0.02)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.usefixtures("workers")
def test_runs_origins_folds_sweeps_and_flights_give_the_very_same_files(address, tmp_path):
    made = airport(days=38)
    verbs = {
        "runs": lambda **where: terminal.demo(runs=12, **where),
        "origins": lambda **where: terminal.backtest(made.flights, counts=made.counts(), history=21, **where),
        "sizes": lambda **where: terminal.size(made.flights, runs=6, **where),
        "queues": lambda **where: terminal.calibrate(simulate_log(Truth(days=4)), **where),
        "folds": lambda **where: joints.train(
            joints.synthesise(count=30, **where).survey, tuner="none", epochs=20, **where
        ),
        "sweeps": lambda **where: edge.simulate(
            {"slots": 10, "tasks": {"deadline_s": 0.5}, "sweep": {"values": [2, 4]}}, seeds=3, **where
        ),
        "flights": lambda **where: fleet.demo(runs=3, controller="event", **where),
    }
    for name, verb in verbs.items():
        assert files(verb(cluster=address).save(tmp_path / name)) == files(
            verb().save(tmp_path / f"{name}-here")
        ), name


def test_a_worker_killed_in_a_job_changes_nothing(address, workers, tmp_path):
    def die_in_the_next_job():
        from wayworks.common import cluster

        cluster._source_digest = lambda: os.kill(os.getpid(), signal.SIGKILL)

    victim, survivor = workers.nthreads()
    workers.run(die_in_the_next_job, workers=[victim])
    there = terminal.demo(runs=60, cluster=address).save(tmp_path / "there")
    assert list(workers.nthreads()) == [survivor]
    assert files(there) == files(terminal.demo(runs=60).save(tmp_path / "here"))


@pytest.mark.usefixtures("workers")
def test_a_worker_with_other_code_is_refused(address, monkeypatch):
    monkeypatch.setattr(cluster, "_source_digest", lambda: "other")
    with pytest.raises(InputError, match="another version"):
        fleet.demo(runs=1, cluster=address)


def test_no_workers_or_no_scheduler_is_a_clear_error(address, monkeypatch):
    monkeypatch.setattr(cluster, "WITHOUT_WORKERS_S", 0.5)
    with pytest.raises(InputError, match="has had no workers"):
        fleet.demo(runs=1, cluster=address)
    with pytest.raises(InputError, match="no Dask scheduler answers"):
        fleet.demo(runs=1, cluster="nonsense://127.0.0.1")
    with pytest.raises(InputError, match="needs TLS certificates"):
        fleet.demo(runs=1, cluster=address.replace("tcp", "tls"))

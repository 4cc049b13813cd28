"""Ctrl-C, a full disk, folders that cannot be written, and two commands at once, on real processes."""

import hashlib
import json
import os
import signal
import subprocess
import sys
import time

import pytest

import wayworks
from tests.capped import capped_command

QUICK = ["fleet", "demo", "--controller", "lqr"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def earlier(tmp_path):
    subprocess.run([*capped_command(), *QUICK, "--out", tmp_path / "out"], check=True, capture_output=True)
    return tmp_path / "out"


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_a_command_while_it_writes_leaves_the_earlier_result(earlier, write, stop):
    before = contents(earlier)
    scenario = write(
        "[vehicle]\ndimensions = 2\n[followers]\ncount = 1500\nstart_spread = 9\n[links]\nrandom_trees = 1\n",
        "big.toml",
    )
    line = [*capped_command(), "fleet", "simulate", scenario, "--runs", "1", "--out", earlier]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as command:
        while not list(earlier.glob(".wayworks-*/states.csv")) and command.poll() is None:
            time.sleep(0.005)
        command.send_signal(stop)
        assert "Traceback" not in command.stderr.read()
    assert (command.returncode, contents(earlier) == before) == (130, True)


@pytest.mark.parametrize("room", [0, 600_000])
def test_a_full_disk_leaves_the_earlier_result(earlier, room):
    before = contents(earlier)
    done = subprocess.run(
        [*capped_command(FSIZE=room), *QUICK, "--seed", "1", "--out", earlier],
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr.count("\n"), contents(earlier) == before) == (1, 1, True)


@pytest.mark.slow
def test_with_nowhere_to_keep_a_cache_it_still_runs_and_writes_nothing_beside_its_code(tmp_path, write):
    nowhere = str(write("a file, so that not even root can make a folder in it", "home") / "cache")
    environment = os.environ | {
        "XDG_CACHE_HOME": nowhere,
        "NUMBA_CACHE_DIR": nowhere,
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    line = [*capped_command(), "joints", "synthesise", "--count", "3", "--out", tmp_path / "out"]
    subprocess.run(line, env=environment, check=True, capture_output=True)
    assert (tmp_path / "out" / "report.html").stat().st_size > 500_000
    assert not [
        name
        for _, _, names in os.walk(wayworks.__path__[0])
        for name in names
        if name.endswith((".nbi", ".nbc"))
    ]


def test_writers_of_one_folder_take_turns(tmp_path):
    program = (
        "import sys; from wayworks.common.results import save_result\n"
        "for turn in range(150): save_result(sys.argv[1], {f'{name}.csv': sys.argv[2] * 9999 for name in "
        "'abc' + sys.argv[2]}, {})"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, tmp_path, name]) for name in "xyz"]
    assert [each.wait() for each in writers] == [0, 0, 0]
    found = contents(tmp_path)
    hashes = json.loads(found.pop("summary.json"))["files"]
    assert (len(found), len(set(found.values()))) == (4, 1)
    assert all(hashlib.sha256(data).hexdigest() == hashes[name] for name, data in found.items())

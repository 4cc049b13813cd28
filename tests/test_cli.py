import json
import subprocess
import sys

import pytest

from wayworks import InputError
from wayworks.common.options import column_headers


@pytest.fixture
def wayworks(tmp_path):
    def run(*arguments, python=()):
        command = [sys.executable, *python, "-m", "wayworks", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


@pytest.mark.parametrize(
    "command", [(), ("terminal", "forecast"), ("joints", "train"), ("edge", "decide"), ("fleet", "simulate")]
)
def test_help_imports_no_heavy_library(wayworks, command):
    done = wayworks(*command, "--help", python=("-X", "importtime"))
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "Usage" in done.stdout
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "polars", "scipy", "jinja2", "vl_convert", "jax", "sklearn"}


def test_the_starter_files_give_the_demos_forecast(wayworks, tmp_path):
    next_step = wayworks("terminal", "init", "mine").stdout.splitlines()[-1].split()
    assert wayworks(*next_step[1:], "--runs", "5").returncode == 0
    assert "Open results/terminal-demo/report.html" in wayworks("terminal", "demo", "--runs", "5").stdout
    own, demo = (
        json.loads((tmp_path / f"results/terminal-{name}/summary.json").read_text())
        for name in ("forecast", "demo")
    )
    assert own["files"]["zones.csv"] == demo["files"]["zones.csv"]


def test_init_never_overwrites(wayworks, write, tmp_path):
    mine = write("mine", "terminal.toml")
    assert wayworks("terminal", "init", ".").returncode == 2
    assert (list(tmp_path.iterdir()), mine.read_text()) == ([mine], "mine")


def test_bad_input_gets_one_line_and_status_2(wayworks, write, tmp_path):
    write("date,time\n2027-03-09,06:00\n2027-03-09,25:61\n")
    done = wayworks("terminal", "forecast", "schedule.csv")
    assert (done.returncode, done.stdout) == (2, "")
    assert (
        done.stderr
        == 'Error: schedule.csv, row 3, column "time": "25:61" is not a time of day. Write it like 06:05.\n'
    )
    assert not (tmp_path / "results").exists()


def test_results_never_replace_the_schedule(wayworks, write):
    schedule = write("date,time\n2027-03-09,06:00\n", "flights.csv")
    done = wayworks("terminal", "forecast", "flights.csv", "--out", ".")
    assert (done.returncode, schedule.read_text()) == (2, "date,time\n2027-03-09,06:00\n")
    assert "is one of this command's inputs" in done.stderr


@pytest.mark.slow
def test_the_first_run_says_that_it_compiles_and_the_next_does_not(wayworks, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    first, second = (wayworks("terminal", "demo", "--runs", "1") for _ in range(2))
    assert (first.stderr.count("Compiling"), second.stderr) == (1, "")
    assert first.stdout == second.stdout


def test_two_headers_for_one_column_are_refused():
    with pytest.raises(InputError, match="cpu_ghz is given twice"):
        column_headers(["cpu_ghz=Leistung", "CPU_GHz=Takt"])

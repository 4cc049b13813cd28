"""The manual says what the product does."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from wayworks import terminal
from wayworks.terminal import Scenario, Terminal
from wayworks.terminal.observations import COUNT_COLUMNS, OCCUPANCY_COLUMNS, SPECIAL_DAY_COLUMNS
from wayworks.terminal.observations.roster import ROSTER_COLUMNS
from wayworks.terminal.schedule.columns import COLUMNS

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def unmentioned(names, name):
    return {each for each in names if f"`{each}`" not in page(name) and f"`[{each}]`" not in page(name)}


def run(block):
    lines = ([sys.executable, "-m", *shlex.split(line)] for line in block.splitlines())
    return "".join(subprocess.run(line, check=True, capture_output=True, text=True).stdout for line in lines)


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("in_empty_folder")
def test_the_tutorial_goes_as_it_says():
    example, changed = blocks("first-forecast", "sh")
    assert "More than 5% wait over 10 minutes at West from 09:" in run(example)
    layout = Path("mine/terminal.toml")
    layout.write_text(layout.read_text().replace("open = 8 }", "open = 10 }"))
    assert "More than 5% wait" not in run(changed)
    exec(blocks("first-forecast", "python")[0], {})
    assert Path("results/without-xb/report.html").exists()


def test_the_smallest_files_of_the_reference_work(write):
    schedule, layout = (
        write(blocks("schedules", "csv")[0]),
        write(blocks("terminal-file", "toml")[0], "terminal.toml"),
    )
    assert terminal.forecast(schedule, terminal=layout).summary["passengers"] == pytest.approx(
        180 * 0.82 * 0.9, rel=0.03
    )


def test_every_column_of_a_schedule_is_in_the_reference():
    assert not unmentioned((column.name for column in COLUMNS), "schedules")


def test_every_key_of_the_terminal_and_scenario_files_is_in_the_reference():
    def keys(file):
        schema = file.model_json_schema()
        return {key for section in (schema, *schema["$defs"].values()) for key in section["properties"]}

    assert not unmentioned(keys(Terminal), "terminal-file")
    assert not unmentioned(keys(Scenario), "planning")


def test_every_column_of_the_occupancy_is_in_the_reference():
    assert not unmentioned((column.name for column in OCCUPANCY_COLUMNS), "behaviour")


@pytest.mark.usefixtures("in_empty_folder")
def test_the_behaviour_tutorial_goes_as_it_says():
    printed = run(blocks("behaviour", "sh")[0])
    learned, built_in = map(int, re.findall(r"(\d+)% of zones and times match, against (\d+)%", printed)[0])
    assert learned > 80 > 60 > built_in
    assert "Demand is fitted to 21 days of counts" in printed


@pytest.mark.usefixtures("in_empty_folder")
def test_the_planning_guide_goes_as_it_says():
    printed = "".join(map(run, blocks("planning", "sh")))
    assert "lane-hours fewer than the current roster" in printed
    assert "Against the baseline" in printed
    exec(blocks("planning", "python")[0], {})
    assert not unmentioned((column.name for column in ROSTER_COLUMNS), "planning")


def test_every_column_of_the_counts_is_in_the_reference():
    assert not unmentioned((column.name for column in (*COUNT_COLUMNS, *SPECIAL_DAY_COLUMNS)), "counts")

"""The manual says what the product does."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from wayworks import edge, fleet, terminal
from wayworks.edge.network.columns import NODE_COLUMNS, TASK_COLUMNS
from wayworks.joints.readers.columns import MANIFEST_COLUMNS, POINT_COLUMNS
from wayworks.terminal import Scenario, Terminal
from wayworks.terminal.layout.format1 import Format1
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


def keys(file):
    schema = file.model_json_schema()
    return {key for section in (schema, *schema["$defs"].values()) for key in section["properties"]}


def run(block):
    lines = ([sys.executable, "-m", *shlex.split(line)] for line in block.splitlines())
    return "".join(subprocess.run(line, check=True, capture_output=True, text=True).stdout for line in lines)


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    """Afterwards, every table that was written must read back with no options, its numbers as numbers."""
    monkeypatch.chdir(tmp_path)
    yield
    for path in tmp_path.glob("results/*/*.csv"):
        assert pl.read_csv(path).schema == pl.read_csv(path, infer_schema_length=None).schema, path


@pytest.mark.slow
@pytest.mark.usefixtures("in_empty_folder")
def test_the_tutorial_goes_as_it_says():
    example, changed = blocks("terminal/first-forecast", "sh")
    assert "More than 5% wait over 10 minutes for security at West from 09:" in run(example)
    layout = Path("mine/terminal.toml")
    layout.write_text(layout.read_text().replace("open = 8 }", "open = 10 }"))
    assert "More than 5% wait" not in run(changed)
    exec(blocks("terminal/first-forecast", "python")[0], {})
    assert Path("results/without-xb/report.html").exists()


@pytest.mark.slow
@pytest.mark.usefixtures("in_empty_folder")
def test_the_hub_tutorial_goes_as_it_says():
    printed = "".join(map(run, blocks("terminal/first-hub", "sh")))
    assert all(each in printed for each in ("miss the connection", "for booths goes from", "server-hours"))
    assert blocks("terminal/first-hub", "toml")[0] in Path("hub/terminal.toml").read_text()


def test_the_smallest_files_of_the_reference_work(write):
    schedule = write(blocks("terminal/schedules", "csv")[0])
    layout = write(blocks("terminal/terminal-file", "toml")[0], "terminal.toml")
    assert terminal.forecast(schedule, terminal=layout).summary["passengers"] == pytest.approx(
        180 * 0.82 * 0.9, rel=0.03
    )


def test_every_column_of_a_schedule_is_in_the_reference():
    assert not unmentioned((column.name for column in COLUMNS), "terminal/schedules")


def test_every_key_of_the_terminal_and_scenario_files_is_in_the_reference():
    assert not unmentioned(keys(Terminal) | keys(Format1), "terminal/terminal-file")
    assert not unmentioned(keys(Scenario), "terminal/planning")


def test_every_column_of_the_occupancy_is_in_the_reference():
    assert not unmentioned((column.name for column in OCCUPANCY_COLUMNS), "terminal/behaviour")


@pytest.mark.slow
@pytest.mark.usefixtures("in_empty_folder")
def test_the_behaviour_tutorial_goes_as_it_says():
    printed = run(blocks("terminal/behaviour", "sh")[0])
    learned, built_in = map(int, re.findall(r"(\d+)% of zones and times match, against (\d+)%", printed)[0])
    assert learned > 80 > 60 > built_in
    assert "Demand is fitted to 21 days of counts" in printed


@pytest.mark.slow
@pytest.mark.usefixtures("in_empty_folder")
def test_the_planning_guide_goes_as_it_says():
    printed = "".join(map(run, blocks("terminal/planning", "sh")))
    assert "lane-hours fewer than the current roster" in printed
    assert "Against the baseline" in printed
    exec(blocks("terminal/planning", "python")[0], {})
    assert not unmentioned((column.name for column in ROSTER_COLUMNS), "terminal/planning")


def test_every_column_of_the_counts_is_in_the_reference():
    assert not unmentioned(
        (column.name for column in (*COUNT_COLUMNS, *SPECIAL_DAY_COLUMNS)), "terminal/counts"
    )


@pytest.mark.slow
@pytest.mark.usefixtures("in_empty_folder")
def test_the_readme_goes_as_it_says():
    airport, network, _ = blocks("../README", "sh")
    assert "paid hours" in run(airport)
    assert "proven to be the best" in run(network)
    exec(blocks("../README", "python")[0], {})
    assert Path("results/mine/report.html").exists()


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("joints/first-survey", ["Whole groups were held out", "cold joint and", "late and weak"]),
        (
            "edge/first-decision",
            [
                "Late: 2 tasks. No decision has fewer.",
                "at most 5% late is 4 nodes",
                "it takes 6 nodes",
                "With cem, the mean delay",
            ],
        ),
        (
            "fleet/first-flight",
            [
                "Passes: 59 of 59 runs meet every requirement",
                "It still passes with a delay of up to",
                "1.50 m from the leader; following",
            ],
        ),
    ],
)
@pytest.mark.slow
@pytest.mark.usefixtures("in_empty_folder")
def test_each_other_parts_tutorial_goes_as_it_says(name, said, capsys):
    printed = "".join(map(run, blocks(name, "sh")))
    exec(blocks(name, "python")[0], {})
    printed += capsys.readouterr().out
    assert [each for each in said if each not in printed] == []


def test_the_smallest_fleet_scenario_is_certified(write):
    assert fleet.simulate(write(blocks("fleet/scenario", "toml")[0], "scenario.toml")).summary["certified"]


def test_every_key_and_column_of_the_other_parts_is_in_the_reference():
    assert not unmentioned(keys(edge.Scenario), "edge/scenario")
    assert not unmentioned(keys(fleet.Scenario), "fleet/scenario")
    assert not unmentioned((column.name for column in (*NODE_COLUMNS, *TASK_COLUMNS)), "edge/tables")
    assert not unmentioned((column.name for column in (*POINT_COLUMNS, *MANIFEST_COLUMNS)), "joints/traces")


def test_every_link_leads_to_a_page_and_a_heading():
    for path in [DOCS.parent / "README.md", *DOCS.rglob("*.md")]:
        for target, heading in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")
        ):
            linked = path.parent / target if target else path
            assert linked.is_file(), (path, target)
            titles = (
                re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE) if heading else [""]
            )
            assert heading in [re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in titles], (
                path,
                heading,
            )

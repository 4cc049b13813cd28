import re

import numpy as np
import pytest

from benchmarks.terminal.simpy_terminal import Floor, Spot
from tests.terminal.builders import layout, small_terminal
from wayworks import InputError
from wayworks.terminal import Terminal, example
from wayworks.terminal.layout import find_walks, list_places
from wayworks.terminal.layout.format1 import Format1
from wayworks.terminal.layout.kinds import AMENITIES

EXAMPLE = example.TERMINAL.read_text(encoding="utf-8")


def test_the_example_has_the_papers_size():
    terminal = Terminal.load(example.TERMINAL)
    assert sum(group.servers for group in terminal.check_in.facilities) == 60
    assert np.sum(
        [(each.servers, each.fast_track_servers) for each in terminal.security.facilities], axis=0
    ).tolist() == [24, 4]
    assert sum(place.kind in AMENITIES for place in list_places(terminal)) == 70


def test_the_examples_stated_defaults_are_the_defaults():
    terminal = Terminal.load(example.TERMINAL)
    assert terminal.model_dump(include={"passengers", "service_levels"}) == Terminal.of(None).model_dump(
        include={"passengers", "service_levels"}
    )


def test_distances_match_floyd_warshall():
    terminal = Terminal.load(example.TERMINAL)
    places, floor = list_places(terminal), Floor(Format1.load(example.TERMINAL))
    spots = [Spot(place.name, "", terminal.zones[place.zone].name, place.position) for place in places]
    airside = np.array([terminal.zones[place.zone].area == "airside" for place in places])
    leaves_airside = airside | [place.process == "security" for place in places]
    walkable = leaves_airside[:, None] == airside
    expected = np.array([[floor.walk(start, end)[0] for end in spots] for start in spots])
    assert find_walks(terminal, places).metres[walkable] == pytest.approx(expected[walkable], abs=0.02)


def test_a_shift_may_run_past_midnight():
    opening = (
        small_terminal({"roster": [{"start": "22:00", "end": "2:30", "open": 3}]})
        .security.facilities[0]
        .opening()
    )
    assert opening[[0, 149, 150, 1319, 1320]].tolist() == [3, 3, 0, 0, 3]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_a_windows_editor_reads_the_same(write, encoding):
    text = EXAMPLE.replace("Example terminal", "Aéroport de Genève")
    saved = write(text.replace("\n", "\r\n").encode(encoding), "windows.toml")
    assert Terminal.load(saved) == Terminal.load(write(text, "clean.toml"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "lanes = 12,",
            "lanse = 12,",
            'checkpoints "West": the key "lanse" is not known here. Did you mean "lanes"?',
        ),
        (
            "desks = 18",
            "desks = -1",
            'checkin "Row 1", desks: "-1" cannot be used. It should be greater than or equal to 1.',
        ),
        ("desks = 18, ", "", 'checkin "Row 1", desks: this is missing. Add it.'),
        (
            'zone = "West security"',
            'zone = "West securty"',
            'there is no zone "West securty". Did you mean "West security"?',
        ),
        (
            'start = "05:15"',
            'start = "5.15am"',
            'roster entry 2, start: "5.15am" is not a time of day. Write it like "06:00"',
        ),
        (
            'start = "05:15"',
            'start = "05:00"',
            'checkpoints "West": shift 2 of the roster overlaps an earlier one.',
        ),
        ("open = 12", "open = 13", "shift 2 opens 13, but there are only 12. Open fewer."),
        (
            "position = [25, 60]",
            "position = [250, 60]",
            'check-in "Row 1": its position is outside "West check-in".',
        ),
        (
            '  { between = ["West concourse", "Pier A"] },',
            "",
            'zones "Pier A": nobody can walk there from an entrance. Add a walkway.',
        ),
        (
            '["West hall", "East hall"]',
            '["West hall", "Pier A"]',
            'leads from "West hall" to airside past security.',
        ),
        ('name = "A2"', 'name = "A1"', '2 gates are called "A1". Give each its own name.'),
        (
            "load_factor = 0.82",
            "load_factor = 82",
            'passengers, load_factor: "82" cannot be used. It should be less than or equal to 1.',
        ),
        ("load_factor = 0.82", "load_factor = 0,82", "this is not valid TOML"),
        (
            '# timezone = "Europe/Oslo"',
            'timezone = "new york"',
            'Write a region and a city, like "America/New_York".',
        ),
        ("format = 1", "format = 3", "format 3 is from a newer Wayworks. Upgrade Wayworks to open it."),
    ],
)
def test_a_broken_file_gets_the_place_and_the_remedy(write, old, new, message):
    with pytest.raises(InputError, match=f"terminal.toml.*{re.escape(message)}"):
        Terminal.load(write(EXAMPLE.replace(old, new, 1), "terminal.toml"))


def test_a_layout_needs_a_gate():
    with pytest.raises(InputError, match="the layout has no gates"):
        Terminal.checked(layout(gates=[]), name="terminal.toml")

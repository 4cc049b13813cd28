"""Edits change what they say in a file, and nothing else."""

import datetime as dt
import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wayworks import InputError, terminal
from wayworks.common.files import Upload
from wayworks.terminal import example
from wayworks.terminal.studio.editing import rosters, shifts
from wayworks.terminal.studio.editing.documents import SCENARIO, TERMINAL, TERMINAL_PARTS
from wayworks.terminal.studio.editing.edits import Edit
from wayworks.terminal.studio.editing.starters import terminal_bytes
from wayworks.terminal.studio.wording import reworded

FILES = [Upload(path.name, path.read_bytes()) for path in (example.TERMINAL, example.HUB)]


def put(*path, text):
    return Edit(action="set", path=path, text=text)


def comments(text):
    return re.findall(r"#.*", text)


def leaves(field, table, path=()):
    """Each value that a form shows, with its field and path."""
    for child in field.children:
        value = field.table(table).get(child.key)
        if child.is_leaf and value is not None:
            yield child, (*path, child.key), value
        elif child.kind == "table":
            yield from leaves(child, value, (*path, child.key))
        for number, row in enumerate(child.rows(value) if child.kind == "rows" else ()):
            yield from leaves(child, row, (*path, child.key, number))


@pytest.mark.parametrize("file", FILES, ids=str)
def test_typing_every_value_again_changes_neither_the_terminal_nor_its_comments(file):
    values = tomllib.loads(file.data.decode())
    edits = [
        put(*path, text=field.text(value)) for field, path, value in leaves(TERMINAL.root(values), values)
    ]
    text = TERMINAL.text(file, edits)
    assert len(edits) > 200
    assert terminal.Terminal.load(Upload("new", text.encode())) == terminal.Terminal.load(file)
    assert comments(text) == comments(file.data.decode())


@pytest.mark.parametrize("file", FILES, ids=str)
def test_every_key_is_in_some_part_of_the_form(file):
    values = tomllib.loads(file.data.decode())
    shown = {each.key for part in TERMINAL_PARTS for each in TERMINAL.root(values, part).children}
    assert shown == {each.key for each in TERMINAL.root(values).children}


def test_one_edit_changes_one_line():
    old = FILES[0].data.decode()
    new = TERMINAL.text(FILES[0], [put("checkpoints", 0, "roster", 1, "start", text="05:20")])
    assert new == old.replace('start = "05:15"', 'start = "05:20"', 1)


def test_rows_and_keys_are_added_and_removed_in_any_style_of_table():
    edits = [
        put("airport", text="OSL"),
        Edit(action="add", path=("processes",)),
        put("processes", 8, "name", text="customs"),
        Edit(action="add", path=("processes", 8, "facilities")),
        *(
            put("processes", 8, "facilities", 0, key, text=text)
            for key, text in {"name": "Red", "zone": "Reclaim", "servers": "2", "service_s": "30.5"}.items()
        ),
        Edit(action="add", path=("processes", 8, "facilities", 0, "roster")),
        put("processes", 8, "facilities", 0, "roster", 0, "start", text="06:10"),
        put("processes", 8, "facilities", 0, "roster", 0, "end", text="07:00"),
        put("journeys", 0, "steps", 2, "share", text="0.5"),
        put("journeys", 1, "flights", "airlines", text='XA, "B, Ltd"'),
        put("journeys", 0, "flights", "region", text=""),
        put("service_levels", "hall_m2", text="3"),
        Edit(action="remove", path=("toilets", 0)),
        Edit(action="remove", path=("passengers", "groups", 0)),
    ]
    hub = terminal.Terminal.load(Upload("hub", TERMINAL.text(FILES[1], edits).encode()))
    red = hub.process("customs").facilities[0]
    assert (hub.airport, red.service_s, red.opening().sum(), hub.service_levels.hall_m2) == (
        "OSL",
        30.5,
        100,
        3,
    )
    assert (hub.journeys[0].steps[2].process, hub.journeys[0].steps[2].share) == ("security", 0.5)
    assert (hub.journeys[0].flights.region, hub.journeys[1].flights.airlines) == (None, ("XA", "B, Ltd"))
    assert (len(hub.toilets), hub.passengers.groups) == (3, ())


@given(st.text("a é=\"'\\\n#[]\0\x7f", max_size=12).filter(str.strip))
def test_any_text_stays_one_value(text):
    assert tomllib.loads(SCENARIO.text(None, [put("name", text=text)])) == {"format": 1, "name": text.strip()}


@pytest.mark.parametrize("file", FILES, ids=str)
def test_a_terminal_that_is_written_anew_is_the_same_terminal(file):
    old = terminal.Terminal.load(file)
    new = terminal.Terminal.load(Upload("new", terminal_bytes(old, "A comment")))
    assert new.model_dump(mode="json") == old.model_dump(mode="json")


@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(st.integers(0, 1439), st.integers(1, 1440), st.integers(0, 9)),
        min_size=1,
        max_size=5,
        unique=True,
    )
)
def test_a_rosters_steps_open_what_its_shifts_do_and_outlast_saving(spells):
    def at(minute):
        return f"{dt.datetime(2027, 3, 9) + dt.timedelta(minutes=minute):%Y-%m-%d %H:%M}"

    rows = [f"{at(start)},{at(start + length)},security,West,{count}" for start, length, count in spells]
    roster = rosters.read(Upload("a.csv", "\n".join(["start,end,process,place,servers", *rows]).encode()))
    for minute in range(0, 2880, 23):
        steps = [
            int(step.servers)
            for day in roster
            for start, end, step in day.shifts()
            if f"{start:%Y-%m-%d %H:%M}" <= at(minute) < f"{end:%Y-%m-%d %H:%M}"
        ]
        assert sum(steps) == sum(count for start, length, count in spells if start <= minute < start + length)
    assert set(rosters.read(Upload("b.csv", rosters.written(roster)))) == set(roster)


@pytest.mark.parametrize(
    ("key", "text", "problem"),
    [("start", "25:00", "not a time"), ("start", "9:30", "in order"), ("servers", "-1", "whole number")],
)
def test_a_slip_in_a_roster_is_refused(key, text, problem):
    roster = rosters.read(
        Upload("a.csv", b"start,end,place,servers\n2027-03-09 06:00,2027-03-09 09:00,West,4")
    )
    with pytest.raises(InputError, match=problem):
        rosters.written(rosters.with_edits(roster, [put(0, 1, key, text=text)]))


def test_a_shift_that_is_moved_keeps_its_day_and_the_users_own_column():
    header = "start,end,place,staff,break_start,who\n"
    file = Upload(
        "a.csv", f"{header}2027-03-09 14:00,2027-03-09 22:00,West,4,2027-03-09 18:00,Team B\n".encode()
    )
    edits = [put(0, "end", text="5.10"), put(0, "start", text="2110"), put(0, "break_start", text="01:00")]
    moved = shifts.written(shifts.with_edits(shifts.read(file), edits)).decode()
    assert moved == f"{header}2027-03-09 21:10,2027-03-10 05:10,West,4,2027-03-10 01:00,Team B\n"
    with pytest.raises(InputError, match='"25" is not a time'):
        shifts.written(shifts.with_edits(shifts.read(file), [put(0, "end", text="25")]))


def test_shifts_that_a_spreadsheet_has_saved_are_the_same_shifts():
    ours = b"start,end,place,staff,break_start\n2027-03-19 22:00,2027-03-20 06:00,West,4,2027-03-20 02:00\n"
    theirs = b"Nights\nStart;End;Place;Staff;Break start\n19.03.2027 22:00;20.03.2027 6:00;West;4;2:00\n;;"
    assert shifts.written(shifts.read(Upload("a.csv", theirs))) == ours


def test_no_sentence_of_the_terminals_reaches_the_page_with_an_option():
    """It reads the source, so that a new message with an option that the page lacks is noticed."""
    folders = ("workflow/shared", "workflow/forecast", "workflow/plan", "schedule", "calibration", "layout")
    sources = [path for each in folders for path in (example.SCHEDULE.parents[1] / each).glob("*.py")]
    texts = [
        text
        for path in sources
        for text in re.findall(r'(?<!")"([^"\n]*--[a-z][^"\n]*)"(?!")', path.read_text())
    ]
    assert len(texts) > 10
    assert [text for text in texts if "--" in reworded(text)] == []

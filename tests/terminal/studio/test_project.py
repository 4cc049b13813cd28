"""The folder: whole writes, versions, conflicts, and no way out of it."""

import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wayworks import InputError
from wayworks.common.files import Upload
from wayworks.terminal.studio.figures.calls import Call
from wayworks.terminal.studio.project import (
    ABSENT,
    ROLES,
    WHAT_IFS,
    ConflictError,
    Folder,
    Project,
    digest_of,
)
from wayworks.terminal.studio.project import folder as folders
from wayworks.terminal.studio.project.appending import appended

SCHEDULE, COUNTS = ROLES["schedule"], ROLES["counts"]
STORED = Path(__file__).parents[2] / "stored" / "format-1" / "terminal-project.toml"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "project").mkdir()
    return Folder(tmp_path / "project")


def test_of_writers_who_began_from_one_version_only_one_succeeds(folder):
    folder.write("a.csv", b"first", base=ABSENT)
    base = digest_of(folder.read("a.csv"))

    def write(number):
        try:
            Folder(folder.root).write("a.csv", b"%d" % number, base=base)
        except ConflictError:
            return None
        return b"%d" % number

    with ThreadPoolExecutor(6) as pool:
        assert [each for each in pool.map(write, range(6)) if each] == [folder.read("a.csv").data]
    assert [folder.read(each.kept_as).data for each in folder.versions()] == [b"first"]


def test_only_the_newest_versions_are_kept_and_as_private_as_the_file(folder, monkeypatch):
    monkeypatch.setattr(folders, "MOST_VERSIONS", 2)
    folder.write("a.csv", b"0", base=None)
    folder.path("a.csv").chmod(0o600)
    for number in range(1, 5):
        folder.write("a.csv", b"%d" % number, base=None)
    kept = [each.kept_as for each in folder.versions()]
    assert [folder.read(each).data for each in kept] == [b"3", b"2"]
    assert {folder.path(each).stat().st_mode & 0o777 for each in ("a.csv", *kept)} == {0o600}


def test_a_replaced_file_comes_back_in_its_role(folder):
    project = Project(folder)
    project.put(SCHEDULE, "june.csv", b"june", base=ABSENT)
    project.put(SCHEDULE, "july.csv", b"july", base=project.digest(SCHEDULE))
    assert folder.names() == ["july.csv", "wayworks.toml"]
    project.restore(folder.versions("june.csv")[0], base=ABSENT)
    assert Project(folder).files(SCHEDULE) == [Upload("june.csv", b"june")]
    assert folder.read(folder.versions("july.csv")[0].kept_as).data == b"july"


def test_two_inputs_of_one_name_do_not_replace_each_other(folder):
    project = Project(folder)
    project.put(SCHEDULE, "export.csv", b"flights", base=None)
    project.put(COUNTS, "Export.csv", b"people", base=None)
    assert project.files(SCHEDULE) + project.files(COUNTS) == [
        Upload("export.csv", b"flights"),
        Upload("Export 2.csv", b"people"),
    ]


def test_an_input_that_has_gone_is_missed(folder):
    Project(folder).put(COUNTS, "security.csv", b"people", base=None)
    folder.path("security.csv").unlink()
    with pytest.raises(InputError, match="security.csv is no longer"):
        Call.of(Project(folder), "forecast")


@pytest.mark.parametrize("link", ["counts.csv", "what-ifs", ".wayworks"])
def test_no_link_is_followed_out_of_the_folder(folder, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (outside / "counts.csv").write_text("private")
    (folder.root / link).symlink_to(outside / "counts.csv" if link == "counts.csv" else outside)
    with pytest.raises(InputError, match="leads out"):
        Project(folder).shelve(WHAT_IFS, "a", b"a") if link == "what-ifs" else Project(folder).put(
            COUNTS, "counts.csv", b"new", base=None
        )
    assert [(each.name, each.read_text()) for each in outside.iterdir()] == [("counts.csv", "private")]


def test_the_project_file_can_name_no_file_outside_and_no_cluster(folder, tmp_path):
    (tmp_path / "private.csv").write_text("private")
    for text, problem in (
        ('[files]\nschedule = ["../private.csv"]', "leads out"),
        (f'[files]\nschedule = ["{tmp_path.as_posix()}/private.csv"]', "leads out"),
        ('[inputs]\ncounts = "../private.csv"', 'no key "counts"'),
        ('[inputs]\ncluster = "scheduler"', 'no key "cluster"'),
        ("format = 2\nnew = 1", "newer Wayworks"),
    ):
        (folder.root / "wayworks.toml").write_text(text)
        with pytest.raises(InputError, match=problem):
            Call.of(Project(folder), "forecast")


@given(
    st.text(max_size=300)
    | st.sampled_from(["../a.csv", "C:\\b\\..\\a.csv", "-x.csv", "wayworks.toml", ".a", "a.py"])
)
def test_any_name_becomes_that_of_a_plain_file(given_name):
    for role in (SCHEDULE, ROLES["terminal"]):
        name = role.file_name(given_name)
        assert Path(name).name == name != "wayworks.toml"
        assert name[0] not in ".-~"
        assert len(name.encode()) < 140
        assert name.lower().endswith(role.endings)


def test_a_choice_keeps_the_comments_and_a_bad_one_is_not_saved(folder):
    (folder.root / "wayworks.toml").write_text("# Ours\nformat = 1\n[inputs]\nruns = 7  # quick\n")
    Project(folder).choose(("inputs", "columns", "departure"), "Off block")
    with pytest.raises(InputError, match="not a time zone"):
        Project(folder).choose(("inputs", "timezone"), "Mars")
    text = folder.read("wayworks.toml").data.decode()
    assert tomllib.loads(text)["inputs"] == {"runs": 7, "columns": {"departure": "Off block"}}
    assert text.startswith("# Ours\nformat = 1\n[inputs]\nruns = 7  # quick\n")


def test_the_stored_project_file_means_what_it_meant(folder):
    (folder.root / "wayworks.toml").write_bytes(STORED.read_bytes())
    for name in ("summer flights.xlsx", "security.csv", "terminal.toml"):
        (folder.root / name).write_text("any")
    shared = (
        "'summer flights.xlsx' --terminal terminal.toml --counts security.csv --airport OSL "
        "--column 'departure=Off block' --sheet Departures"
    )
    for command, own in (("plan", " --runs 50 --share 0.9 --block 30"), ("backtest", " --every 14")):
        words = Call.of(Project(folder), command).typed().split()
        assert sorted(words) == sorted(f"wayworks terminal {command} {shared}{own}".split())


def test_rows_are_added_once_and_only_below_the_same_header():
    file = Upload("counts.csv", b"\xef\xbb\xbf# Ours\r\ntime,pax\r\n06:00,5")
    longer = appended(file, b"time,pax\n07:00,9\n")
    assert longer == file.data + b"\r\n07:00,9\r\n"
    assert appended(Upload("counts.csv", longer), b"time,pax\n07:00,9") == longer
    for sent in (b"pax,time\n9,07:00", b"07:00,9\n08:00,3"):
        with pytest.raises(InputError, match="same header"):
            appended(file, sent)

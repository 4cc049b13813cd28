import csv
import errno
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from wayworks import InputError
from wayworks.common.results import check_folder, save_result


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_result_replaces_the_earlier_one_and_leaves_other_files(tmp_path):
    save_result(tmp_path, {"a.csv": "old", "stale.csv": "old"}, {"figure": 1.5})
    (tmp_path / "notes.txt").write_text("mine")
    save_result(tmp_path, {"a.csv": "new"}, {})
    assert contents(tmp_path).keys() == {"a.csv", "notes.txt", "summary.json"}
    assert contents(tmp_path)["a.csv"] == b"new"


@pytest.mark.parametrize(("name", "old", "new"), [("a.csv", "old", "mine"), ("summary.json", "1.5", "2.5")])
def test_an_edited_result_is_not_replaced(tmp_path, name, old, new):
    save_result(tmp_path, {"a.csv": "old"}, {"figure": 1.5})
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new, 1))
    before = contents(tmp_path)
    with pytest.raises(InputError, match="was edited after Wayworks wrote it"):
        save_result(tmp_path, {"a.csv": "new"}, {})
    assert contents(tmp_path) == before


def test_an_earlier_file_that_served_as_an_input_is_still_ours(tmp_path):
    save_result(tmp_path, {"a.csv": "old"}, {})
    save_result(tmp_path, {"b.csv": "old"}, {}, inputs=[tmp_path / "a.csv"])
    assert contents(save_result(tmp_path, {"a.csv": "new"}, {}))["a.csv"] == b"new"


def test_a_strangers_file_is_not_replaced(write, tmp_path):
    write("[]", "summary.json")
    with pytest.raises(InputError, match="was not written by Wayworks"):
        save_result(tmp_path, {}, {})


@pytest.mark.parametrize(("step", "failure"), [("write_bytes", OSError), ("rename", KeyboardInterrupt)])
@pytest.mark.parametrize("fails_at", range(3))
def test_a_full_disk_or_ctrl_c_leaves_the_earlier_result(tmp_path, monkeypatch, step, failure, fails_at):
    save_result(tmp_path, {"a.csv": "old", "b.csv": "old"}, {})
    before, real, calls = contents(tmp_path), getattr(Path, step), iter(range(99))

    def failing(*arguments):
        real(*arguments)
        if next(calls) == fails_at * (2 if step == "rename" else 1):
            raise failure

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(failure):
        save_result(tmp_path, {"a.csv": "new", "b.csv": "new"}, {})
    assert contents(tmp_path) == before


def test_no_text_runs_as_a_formula(tmp_path):
    table = pl.DataFrame({"name": ["=1+1", " @SUM(A1)", "-2", "A-1"], "number": [-1, 2, 3, 4]})
    written = save_result(tmp_path, {"a.csv": table}, {}) / "a.csv"
    assert list(csv.reader(written.read_text().splitlines()))[1:] == [
        ["'=1+1", "-1"],
        ["' @SUM(A1)", "2"],
        ["'-2", "3"],
        ["A-1", "4"],
    ]


def test_only_a_model_replaces_a_model(tmp_path):
    save_result(tmp_path, {"policy.safetensors": b"first"}, {})
    save_result(tmp_path, {"report.html": "another command's"}, {})
    assert (tmp_path / "policy.safetensors").read_bytes() == b"first"
    save_result(tmp_path, {"policy.safetensors": b"second"}, {})
    assert (tmp_path / "policy.safetensors").read_bytes() == b"second"


def test_numbers_read_back_with_no_options(tmp_path):
    table = pl.DataFrame({"wait": [0.0] * 200 + [0.005, 1e-9, 1e22], "lanes": range(203)})
    assert pl.read_csv(save_result(tmp_path, {"a.csv": table}, {}) / "a.csv").equals(table)
    late = pl.DataFrame({"hour": range(102), "observed": [None] * 100 + [1.5, None]})
    read = pl.read_csv(save_result(tmp_path, {"a.csv": late}, {}) / "a.csv")
    assert read.fill_nan(None).equals(late)
    assert late["observed"].null_count() == 101


def test_the_next_run_clears_up_after_one_that_was_killed_at_any_move(tmp_path):
    program = """
import itertools, os, pathlib, sys
from wayworks.common.results import save_result
real = pathlib.Path.rename
for folder in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    if not os.fork():
        moves = itertools.count()
        pathlib.Path.rename = lambda *paths: os._exit(9) if next(moves) == int(folder.name) else real(*paths)
        save_result(folder, {"a.csv": "killed", "z.csv": "killed"}, {})
    assert os.waitstatus_to_exitcode(os.wait()[1]) == 9
"""
    folders = [save_result(tmp_path / str(move), {"a.csv": "old", "z.csv": "old"}, {}) for move in range(6)]
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True)
    for folder in folders:
        save_result(folder, {"a.csv": "new", "z.csv": "new"}, {})
        assert contents(folder).keys() == {"a.csv", "z.csv", "summary.json"}


def test_a_folder_that_cannot_be_written_is_refused_before_any_work(tmp_path, monkeypatch):
    def read_only(*_, **__):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(os, "open", read_only)
    with pytest.raises(InputError, match="nothing can be written there .*Choose a folder of your own"):
        check_folder(tmp_path / "new" / "out", [])

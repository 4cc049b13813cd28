import csv
from pathlib import Path

import polars as pl
import pytest

from wayworks import InputError
from wayworks.common.results import save_result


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

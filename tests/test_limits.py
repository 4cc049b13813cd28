"""Input past each limit in docs/limits.md is refused in one line, under a cap on memory and time."""

import io
import subprocess
import zipfile

import numpy as np
import pytest
import xlsxwriter

from tests.capped import capped_command

MOST_GB, MOST_CPU_S = 3, 30
NODES = "id,x_m,y_m\n" + "".join(f"n{i},{i},0\n" for i in range(6000))
FLEET = "[vehicle]\ndimensions = 1\n[links]\nrandom_trees = 1\n[followers]\ncount = "


def tasks(count):
    return "x_m,y_m,data_mbit,megacycles,cpu_ghz\n" + "1,2,30,2000,1\n" * count


def workbook(fill):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["date", "time", "remark"])
        fill(sheet)
    return file.getvalue()


def swollen(name, *, honest=True):
    """A part of over 1,000 MB."""
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(name, "w") as part:
            for _ in range(101):
                part.write(bytes(10**7))
        archive.filelist[0].file_size = 101 * 10**7 if honest else 100
    return file.getvalue()


def npz(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


CASES = {
    "a workbook that unpacks hugely": (
        "terminal forecast a.xlsx",
        {"a.xlsx": lambda: swollen("xl/worksheets/sheet1.xml")},
        "unpacks to over",
    ),
    "one that lies about it": (
        "terminal forecast a.xlsx",
        {"a.xlsx": lambda: swollen("xl/worksheets/sheet1.xml", honest=False)},
        "cannot be opened",
    ),
    "one long text in many cells": (
        "terminal forecast a.xlsx",
        {"a.xlsx": lambda: workbook(lambda sheet: sheet.write_column(1, 2, ["a" * 32_000] * 40_000))},
        "unpacks to over",
    ),
    "a far cell": (
        "terminal forecast a.xlsx",
        {"a.xlsx": lambda: workbook(lambda sheet: sheet.write(1_000_000, 95, 1))},
        "cell CR1000001",
    ),
    "an npz that unpacks hugely": (
        "joints screen a.npz",
        {"a.npz": lambda: swollen("traces.npy")},
        "unpacks to over",
    ),
    "bytes": ("terminal forecast a.csv", {"a.csv": 301 * 10**6}, "300 MB"),
    "a settings file": ("fleet simulate a.toml", {"a.toml": 6 * 10**6}, "5 MB"),
    "rows": (
        "terminal forecast a.csv",
        {"a.csv": lambda: "date,time\n" + "2027-03-09,06:00\n" * 2_000_001},
        "2,000,000 rows",
    ),
    "cells": (
        "terminal forecast a.csv",
        {"a.csv": lambda: "date,time" + "," * 19_000 + "\n" + "2027-03-09,06:00\n" * 11_000},
        "200,000,000 cells",
    ),
    "seats": (
        "terminal forecast a.csv",
        {"a.csv": lambda: "date,time,seats\n2027-03-09,06:00,10001\n"},
        "10,000",
    ),
    "passengers": (
        "terminal forecast a.csv",
        {"a.csv": lambda: "date,time,seats\n" + "2027-03-09,06:00,9000\n" * 400},
        "2,000,000",
    ),
    "runs": ("terminal demo --runs 2001", {}, "2000"),
    "labelled traces": (
        "joints train a.npz --rate 1000",
        {"a.npz": lambda: npz(traces=np.ones((50_001, 32), np.int8), label=np.arange(50_001) % 2)},
        "50,000",
    ),
    "classes": (
        "joints train a.npz --rate 1000",
        {"a.npz": lambda: npz(traces=np.eye(60), label=np.arange(60))},
        "50 classes",
    ),
    "samples": (
        "joints screen a.npz --rate 1000",
        {"a.npz": lambda: npz(traces=np.zeros((201, 10**6), np.int8))},
        "200,000,000 samples",
    ),
    "tasks": (
        "edge decide --nodes n.csv --tasks t.csv",
        {"n.csv": lambda: NODES, "t.csv": lambda: tasks(100_001)},
        "100,000",
    ),
    "pairs": (
        "edge decide --nodes n.csv --tasks t.csv",
        {"n.csv": lambda: NODES, "t.csv": lambda: tasks(9000)},
        "50,000,000 pairs",
    ),
    "simulated tasks": ("edge simulate a.toml", {"a.toml": lambda: "slots = 600000\n"}, "5,000,000 tasks"),
    "followers": ("fleet simulate a.toml", {"a.toml": lambda: FLEET + "20001\n"}, "20000"),
    "steps": (
        "fleet simulate a.toml",
        {"a.toml": lambda: "duration_s = 30000\n" + FLEET + "2\n"},
        "2,000,000 steps",
    ),
    "predicted followers": (
        "fleet simulate a.toml --controller mpc",
        {"a.toml": lambda: FLEET + "300\n"},
        "at most 223 followers",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused(case, write, tmp_path):
    line, files, message = CASES[case]
    for name, content in files.items():
        if isinstance(content, int):
            with (tmp_path / name).open("wb") as file:
                file.truncate(content)
        else:
            write(content(), name)
    done = subprocess.run(
        [*capped_command(DATA=MOST_GB * 10**9, CPU=MOST_CPU_S), *line.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr.count("\n"), message in done.stderr) == (2, 1, True), done.stderr
    for name in files:
        (tmp_path / name).unlink()

"""The real sets: NTU's four slabs, and SDNET's five bridge decks."""

import numpy as np

from benchmarks.measuring import DATA

Arrays = dict[str, np.ndarray]
SETS = ("ntu", "sdnet")


def load(name: str) -> Arrays:
    return dict(np.load(DATA / "joints" / f"{name}_impact_echo.npz"))


def part(arrays: Arrays, rows: np.ndarray, *, without: tuple[str, ...] = ()) -> Arrays:
    return {
        name: each if name == "sampling_rate" else each[rows]
        for name, each in arrays.items()
        if name not in without
    }


def groups(arrays: Arrays) -> list[np.ndarray]:
    """A mask for each."""
    return [arrays["group"] == name for name in np.unique(arrays["group"])]

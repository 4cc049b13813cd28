"""An epoch of the paper's network beside PyTorch, and whole commands beside MiniRocket.

Name `epochs` or `commands` to run only that.
"""

import os
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import joblib
import numpy as np
import polars as pl

from benchmarks.joints import minirocket
from benchmarks.measuring import command, seconds
from wayworks import joints
from wayworks.joints.networks.training import train_network

EPOCHS, REPEATS = 10, 3


def epochs(traces: np.ndarray, labels: np.ndarray) -> None:
    from benchmarks.joints import torch_paper

    rng = np.random.default_rng(0)
    pairs = [
        (
            seconds(train_network, "paper", traces, labels, epochs=EPOCHS, rng=rng) / EPOCHS,
            seconds(torch_paper.train, traces, labels, EPOCHS) / EPOCHS,
        )
        for _ in range(REPEATS + 1)
    ]
    ours, theirs = map(median, zip(*pairs[1:], strict=True))
    print(
        f"An epoch of {len(labels):,} traces: {ours:.3f} s, PyTorch {theirs:.3f} s, {theirs / ours:.1f} times"
    )


def write_surveys(folder: Path, cored: joints.Survey) -> None:
    """10,000 traces, each a cored one with fresh noise: as arrays, as a table, and on a grid."""
    rng, known = np.random.default_rng(1), cored.recordings[0].samples
    traces = known[rng.integers(len(known), size=10_000)]
    traces = (traces + 0.01 * traces.std() * rng.standard_normal(traces.shape)).round(4).astype(np.float32)
    x, y = np.indices((200, 50)).reshape(2, -1) / 10
    np.savez(folder / "traces.npz", traces=traces)
    np.savez(folder / "grid.npz", traces=traces, x=x, y=y)
    pl.DataFrame(traces, orient="row").write_csv(folder / "traces.csv")


def both_times(*arguments: object, **keywords: str) -> tuple[float, float]:
    """A command's wall and processor seconds."""
    before = os.times()
    wall_s, after = command(*arguments, **keywords)[0], os.times()
    return wall_s, after.children_user + after.children_system - before.children_user - before.children_system


def commands(folder: Path, cored: joints.Survey, labels: np.ndarray) -> None:
    joints.train(cored).model.save(folder / "model")
    joblib.dump(minirocket.fitted(cored.recordings[0].samples, labels, 0), folder / "rocket")
    write_surveys(folder, cored)
    for name in ("traces.npz", "grid.npz", "traces.csv"):
        given = (folder / name, "--rate", 5e5, "--out", folder / "out")
        runs = [
            (
                both_times("joints", "screen", *given),
                both_times("joints", "classify", *given, "--model", folder / "model"),
                both_times(folder / "rocket", folder / name, folder / "out.csv", module=minirocket.__name__),
            )
            for _ in range(REPEATS + 1)
        ]
        for clock, (screen, ours, theirs) in zip(
            ("wall", "processor"), np.median(runs[1:], axis=0).T, strict=True
        ):
            print(
                f"10,000 traces in {name}, {clock} time: screen {screen:.2f} s, classify {ours:.2f} s, "
                f"MiniRocket {theirs:.2f} s, {theirs / ours:.1f} times",
                flush=True,
            )


def main() -> None:
    cored, wanted = joints.synthesise(count=1536).survey, sys.argv[1:] or ("epochs", "commands")
    labels = np.unique(cored.points["label"].to_numpy(), return_inverse=True)[1]
    if "epochs" in wanted:
        epochs(cored.recordings[0].samples, labels)
    if "commands" in wanted:
        with TemporaryDirectory() as folder:
            commands(Path(folder), cored, labels)


if __name__ == "__main__":
    main()

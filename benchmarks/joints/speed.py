"""An epoch of the paper's network beside PyTorch, and whole commands beside MiniRocket."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import joblib
import numpy as np
import polars as pl

from benchmarks.joints import minirocket, torch_paper
from benchmarks.measuring import command, seconds
from wayworks import joints
from wayworks.joints.networks.training import train_network

EPOCHS, REPEATS = 10, 3


def epochs(traces: np.ndarray, labels: np.ndarray) -> None:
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


def commands(folder: Path, cored: joints.Survey, labels: np.ndarray) -> None:
    joints.train(cored).model.save(folder / "model")
    joblib.dump(minirocket.fitted(cored.recordings[0].samples, labels, 0), folder / "rocket")
    traces = joints.synthesise(count=10_000, seed=1).survey.recordings[0].samples
    np.savez(folder / "traces.npz", traces=traces)
    pl.DataFrame(traces, orient="row").write_csv(folder / "traces.csv")
    for source in (folder / "traces.npz", folder / "traces.csv"):
        runs = [
            (
                *command(
                    "joints",
                    "classify",
                    source,
                    "--model",
                    folder / "model",
                    "--rate",
                    5e5,
                    "--out",
                    folder / "out",
                ),
                *command(folder / "rocket", source, folder / "out.csv", module=minirocket.__name__),
            )
            for _ in range(REPEATS + 1)
        ]
        ours, _, theirs, _ = map(median, zip(*runs[1:], strict=True))
        print(
            f"10,000 traces from {source.suffix}: {ours:.2f} s, MiniRocket {theirs:.2f} "
            f"s, {theirs / ours:.1f} times"
        )
    print(f"The demo: {min(command('joints', 'demo', '--out', folder / 'demo')[0] for _ in range(2)):.1f} s")


def main() -> None:
    cored = joints.synthesise(count=1536).survey
    labels = np.unique(cored.points["label"].to_numpy(), return_inverse=True)[1]
    epochs(cored.recordings[0].samples, labels)
    with TemporaryDirectory() as folder:
        commands(Path(folder), cored, labels)


if __name__ == "__main__":
    main()

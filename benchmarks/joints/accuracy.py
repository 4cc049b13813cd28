"""Each slab or deck held out in turn, through `train` and `classify`. Name methods to run only those."""

from argparse import ArgumentParser
from time import process_time

import numpy as np
from sklearn.metrics import balanced_accuracy_score, recall_score

from benchmarks.joints import real
from wayworks import joints
from wayworks.joints.traces import z_scores

METHODS = ("blend", "pooled", "spectrum", "paper", "minirocket")
Calls = dict[str, tuple[np.ndarray, np.ndarray]]  # the classes and confidences of each way to class


def ours(method: str, arrays: real.Arrays, held: np.ndarray, seed: int) -> Calls:
    epochs = 20 if method == "paper" else None
    model = joints.train(real.part(arrays, ~held), method=method, epochs=epochs, seed=seed).model
    ways = {"": ("label",)} | ({", no positions": ("label", "x", "y")} if model.calibration.links else {})
    calls = {}
    for way, without in ways.items():
        points = joints.classify(real.part(arrays, held, without=without), model=model).points
        calls[method + way] = points["class"].to_numpy(), points["confidence"].to_numpy()
    if model.calibration.in_group:
        survey = joints.read(real.part(arrays, held))
        chances = model.probabilities(model.frame.conform(survey.recordings).traces)
        calls[f"{method}, each trace alone"] = (
            np.array(model.classes)[chances.argmax(axis=1)],
            chances.max(axis=1),
        )
    return calls


def peer(method: str, arrays: real.Arrays, held: np.ndarray, seed: int) -> Calls:
    from benchmarks.joints import minirocket

    traces = z_scores(arrays["traces"])
    called = minirocket.fitted(traces[~held], arrays["label"][~held], seed).predict(traces[held])
    return {method: (called, np.ones(len(called)))}


def score(name: str, method: str, seeds: int) -> None:
    arrays, start = real.load(name), process_time()
    runs = [(held, seed) for seed in range(seeds) for held in real.groups(arrays)]
    found = [(peer if method == "minirocket" else ours)(method, arrays, *run) for run in runs]
    truths = [arrays["label"][held] for held, _ in runs]
    for way in found[0]:
        each = [
            balanced_accuracy_score(truth, calls[way][0]) for truth, calls in zip(truths, found, strict=True)
        ]
        by_group, truth = np.reshape(each, (seeds, -1)), np.concatenate(truths)
        called, confidence = (np.concatenate([calls[way][i] for calls in found]) for i in range(2))
        recalls = recall_score(truth, called.astype(str), average=None)
        print(
            f"{name}, {way}: balanced accuracy {by_group.mean():.1%} by group, {recalls.mean():.1%} pooled; "
            f"seeds {by_group.mean(axis=1).round(3)}, groups {by_group.mean(axis=0).round(3)}, "
            f"recall of {np.unique(truth)} {recalls.round(3)}; confidence {confidence.mean():.1%} "
            f"against {np.mean(called == truth):.1%} right",
            flush=True,
        )
    print(f"  {(process_time() - start) / len(runs):.1f} processor seconds a group", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=METHODS)
    parser.add_argument("--seeds", type=int, default=1)
    given = parser.parse_args()
    for method in given.methods:
        for name in real.SETS:
            score(name, method, given.seeds)


if __name__ == "__main__":
    main()

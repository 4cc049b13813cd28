"""Ten cores from one slab or deck, five sound and five of its commonest defect, and then the rest classed."""

import sys

import numpy as np

from benchmarks.joints import real
from wayworks import joints

DEFECTS = {"ntu": "crack", "sdnet": "shallow"}


def draw(group: real.Arrays, defect: str, seed: int) -> tuple[float, float, float]:
    """Mean confidence and accuracy on the other points of the two classes, and false alarms at 90%."""
    rng, truth = np.random.default_rng(seed), group["label"]
    cored = np.zeros(len(truth), bool)
    for name in ("sound", defect):
        cored[rng.choice(np.flatnonzero(truth == name), 5, replace=False)] = True
    survey = group | {"label": np.where(cored, truth, "")}
    points = joints.classify(survey, model=joints.train(survey, seed=seed)).points
    called, confidence = points["class"].to_numpy(), points["confidence"].to_numpy()
    judged = ~cored & np.isin(truth, ("sound", defect))
    alarms = ((called != truth) & (confidence >= 0.9))[judged & (truth == "sound")]
    return confidence[judged].mean(), (called == truth)[judged].mean(), alarms.mean()


def main() -> None:
    draws = int(sys.argv[1]) if len(sys.argv) > 1 else 3
    for name in sys.argv[2:] or real.SETS:
        arrays = real.load(name)
        found = np.array(
            [
                [draw(real.part(arrays, rows), DEFECTS[name], seed) for seed in range(draws)]
                for rows in real.groups(arrays)
            ]
        )
        confidence, accuracy, alarms = found.mean(axis=(0, 1))
        print(
            f"{name}, {found[..., 0].size} draws: confidence {confidence:.1%}, accuracy {accuracy:.1%}; "
            f"by group {found[..., 0].mean(axis=1).round(2)} and {found[..., 1].mean(axis=1).round(2)}; "
            f"{alarms:.1%} of sound points are called defects at 90% or more",
            flush=True,
        )


if __name__ == "__main__":
    main()

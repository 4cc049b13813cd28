"""Each NTU slab held out in turn, over three seeds. Name methods to run only those."""

import sys
from time import perf_counter

import numpy as np
from sklearn.metrics import balanced_accuracy_score, recall_score

from benchmarks.joints import minirocket
from benchmarks.measuring import DATA
from wayworks.joints.classifier import Classifier
from wayworks.joints.traces import z_scores

SLABS = np.load(DATA / "joints" / "ntu_impact_echo.npz")
TRACES, LABELS, GROUPS = (SLABS[name] for name in ("traces", "label", "group"))
CLASSES = np.unique(LABELS)


def chances(method: str, held: np.ndarray, seed: int) -> np.ndarray:
    if method.startswith("minirocket"):
        traces = z_scores(TRACES) if method.endswith("z") else TRACES
        return minirocket.fitted(traces[~held], LABELS[~held], seed).predict_proba(traces[held])
    model = Classifier(method, epochs=20 if method == "paper" else None, rate=250e3, seed=seed)
    return model.fit(TRACES[~held], LABELS[~held], GROUPS[~held]).predict_proba(TRACES[held])


def main() -> None:
    for method in sys.argv[1:] or ("blend", "pooled", "spectrum", "paper", "minirocket", "minirocket-z"):
        start, found = perf_counter(), np.empty((3, len(LABELS), len(CLASSES)))
        slabs = [slab == GROUPS for slab in np.unique(GROUPS)]
        for seed, held in ((seed, held) for seed in range(3) for held in slabs):
            found[seed, held] = chances(method, held, seed)
        called = CLASSES[found.argmax(axis=2)]
        by_slab = np.array([[balanced_accuracy_score(LABELS[h], each[h]) for h in slabs] for each in called])
        recalls = recall_score(np.tile(LABELS, 3), called.ravel(), average=None)
        print(
            f"{method}: balanced accuracy {by_slab.mean():.1%} by slab, {recalls.mean():.1%} pooled; "
            f"seeds {by_slab.mean(axis=1).round(3)}, slabs {by_slab.mean(axis=0).round(3)}, "
            f"recall of {CLASSES} {recalls.round(3)}; confidence {found.max(axis=2).mean():.1%} "
            f"against {np.mean(called == LABELS):.1%} right; {(perf_counter() - start) / 12:.1f} s a fit",
            flush=True,
        )


if __name__ == "__main__":
    main()

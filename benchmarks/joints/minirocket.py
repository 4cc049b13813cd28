"""aeon's MiniRocket with class weights. As a command: MODEL TRACES OUT classes a file of traces."""

import sys
from pathlib import Path

import joblib
import numpy as np
import polars as pl
from aeon.classification.convolution_based import MiniRocketClassifier


def fitted(traces: np.ndarray, labels: np.ndarray, seed: int) -> MiniRocketClassifier:
    return MiniRocketClassifier(class_weight="balanced", random_state=seed, n_jobs=-1).fit(traces, labels)


if __name__ == "__main__":
    model, source, out = map(Path, sys.argv[1:])
    traces = np.load(source)["traces"] if source.suffix == ".npz" else pl.read_csv(source).to_numpy()
    pl.DataFrame({"class": joblib.load(model).predict(traces.astype(np.float32))}).write_csv(out)

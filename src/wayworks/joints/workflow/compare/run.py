"""The paper's experiment on the optimisers, and every method on grouped and on random splits."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.parallel import Workers, parallel_map
from wayworks.common.spread import over_seeds
from wayworks.joints.methods.fitting import (
    METHODS,
    held_out_probabilities,
    prepare_training_set,
    train_members,
    with_contrasts,
)
from wayworks.joints.methods.folds import split_into_folds
from wayworks.joints.methods.learners import LEARNERS, PAPER_SVM, TrainingSet, paper_features
from wayworks.joints.methods.tuning import stratified_share, untuned
from wayworks.joints.model.members import svm_scores
from wayworks.joints.model.surroundings import Surroundings
from wayworks.joints.networks import network_outputs
from wayworks.joints.optimisers import OPTIMISERS
from wayworks.joints.options import CompareOptions
from wayworks.joints.results import Comparison
from wayworks.joints.traces import Survey
from wayworks.joints.workflow.shared.labels import labelled_part
from wayworks.joints.workflow.shared.scores import accuracies

_TEST_SHARE = 0.2
Rows = list[dict[str, Any]]


def run_comparison(survey: Survey, options: CompareOptions) -> Comparison:
    known, names, groups = labelled_part(survey)
    frame, classes, rows, examples = prepare_training_set(
        known.recordings, names, groups, epochs=options.epochs, seed=0
    )
    examples, surroundings = with_contrasts(examples, survey, frame, rows)
    training_sets = [
        replace(examples, tuner="ihlbo", seed=options.seed + each) for each in range(options.seeds)
    ]
    trials = parallel_map(
        _try_optimisers, [(each, classes.tolist()) for each in training_sets], options.workers
    )
    tried = zip(*with_progress(trials, total=len(training_sets), label="Tuning"), strict=True)
    optimisers, misjudged, fitness = (
        pl.DataFrame([row for rows in table for row in rows]) for table in tried
    )
    methods = pl.DataFrame(
        [row for each in training_sets for row in _try_methods(each, surroundings, options.workers)]
    )
    summary = {
        "traces": len(examples.labels),
        "seed": options.seed,
        "seeds": options.seeds,
        "epochs": options.epochs,
        "synthetic": survey.synthetic,
        "assumptions": {
            "Optimisers": [
                f"The paper's network trains for {options.epochs} epochs; the paper has 500, which --epochs "
                "500 runs.",
                "Each seed holds out a random fifth of the traces for the test, and a fifth of the rest for "
                "tuning.",
                "Each optimiser gets 300 evaluations of the five-fold RMSE, with classes numbered in "
                "alphabetical order.",
            ],
            "Methods": [
                "Every trace is held out once for each seed and split. The blend here has one network, not "
                "three.",
                *survey.notes,
            ],
        },
    }
    return Comparison(
        methods=over_seeds(methods, ["method", "split"]),
        optimisers=over_seeds(optimisers, ["tuner"]),
        misjudged=over_seeds(misjudged, ["tuner", "class"]),
        fitness=fitness,
        summary=summary,
        inputs=survey.files,
    )


def _try_optimisers(job: tuple[TrainingSet, list[str]]) -> tuple[Rows, Rows, Rows]:
    """One network, and an SVM on it from each tuner."""
    examples, classes = job
    tested = stratified_share(examples.labels, _TEST_SHARE, np.random.default_rng([examples.seed, 1]))
    taught, truth = examples.part(~tested), examples.labels[tested]
    weights, features, unseen = paper_features(taught)
    test_features = network_outputs("paper", weights, examples.traces[tested])
    tuning = (features[unseen], taught.labels[unseen], None)
    scores, misjudged, curves = [], [], []
    for tuner in (*OPTIMISERS, "none"):
        best, row = PAPER_SVM.tune(*tuning, tuner, examples.seed), {"tuner": tuner, "seed": examples.seed}
        logs = best.position if best else untuned(features)
        called = svm_scores(PAPER_SVM.fit(features, taught.labels, logs), test_features).argmax(axis=1)
        objective = PAPER_SVM.objective(*tuning, examples.seed)
        settings = {"c": 10 ** logs[0], "gamma": 10 ** logs[1], "fitness": objective and objective(logs)}
        scores.append(row | settings | accuracies(truth, called))
        wrong = np.bincount(truth, called != truth, len(classes))
        misjudged += [
            row | {"class": name, "misjudged": count} for name, count in zip(classes, wrong, strict=True)
        ]
        curves += [
            row | {"evaluation": i, "fitness": each} for i, each in enumerate(best.curve if best else (), 1)
        ]
    return scores, misjudged, curves


def _try_methods(examples: TrainingSet, surroundings: Surroundings, workers: Workers) -> Rows:
    rows = []
    for split, groups in {"grouped": examples.groups, "random": None}.items():
        if split == "grouped" and groups is None:
            continue
        folds, scores = split_into_folds(examples.labels, groups, np.random.default_rng(examples.seed)), {}
        for kind in LEARNERS:
            own = replace(examples, groups=groups, epochs=examples.epochs if kind == "paper" else None)
            scores |= train_members(own, folds, {kind: 0}, workers=workers)[1]
        for name, method in METHODS.items():
            chances = held_out_probabilities(
                {kind: scores[kind] for kind in method.members},
                examples.labels,
                folds,
                surroundings if "contrast" in method.members else None,
            )
            rows.append(
                {"method": name, "split": split, "seed": examples.seed}
                | accuracies(examples.labels, chances.argmax(axis=1))
            )
    return rows

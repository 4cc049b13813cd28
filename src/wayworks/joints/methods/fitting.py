"""Training a whole model. Each fold is held out in turn, which both validates and calibrates it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from wayworks.common.console import with_progress
from wayworks.common.errors import InputError, counted, listed, quoted
from wayworks.common.parallel import Workers, parallel_map
from wayworks.joints.methods.calibration import fit_calibration
from wayworks.joints.methods.folds import classes_split_at_random, fold_masks, split_into_folds
from wayworks.joints.methods.learners import LEARNERS, TrainingSet
from wayworks.joints.model import Member, Model, Novelty
from wayworks.joints.model.blending import Scores
from wayworks.joints.model.envelopes import envelope_features
from wayworks.joints.model.members import softmax
from wayworks.joints.model.surroundings import Surroundings
from wayworks.joints.options import MethodOptions
from wayworks.joints.physics.signs import Signs
from wayworks.joints.traces import Frame, Recording, Survey, is_dead, originals

LEAST_PER_CLASS = 5
MAX_CLASSES = 50
MAX_LABELLED = 50_000
_LEAST_TO_TUNE = 40  # traces: with fewer, a tuner only picks among accidents


@dataclass(frozen=True)
class Method:
    """The kinds of member, each with how many are trained on all the traces, and the usual tuner."""

    members: dict[str, int]
    tuner: str = "ihlbo"


METHODS = {
    "blend": Method({"pooled": 3, "spectrum": 1, "envelope": 1, "contrast": 1}),
    "pooled": Method({"pooled": 1}, tuner="none"),
    "spectrum": Method({"spectrum": 1}),
    "paper": Method({"paper": 1}),
}


@dataclass(frozen=True, eq=False)
class Fit:
    """A model, and how its method did on each trace when that trace's fold was held out."""

    model: Model
    rows: np.ndarray  # of the given traces, those that were learned from
    labels: np.ndarray
    folds: np.ndarray
    held_out: np.ndarray  # probabilities
    split_at_random: tuple[str, ...]  # the classes whose groups could not be kept whole


def fit_model(
    recordings: Sequence[Recording],
    names: np.ndarray,
    groups: np.ndarray | None,
    options: MethodOptions,
    survey: Survey | None = None,
) -> Fit:
    """Learn from traces and their classes' names. Dead traces and repeats are left out.

    If they are the labelled points of a `survey`, its other points show what is usual in each group.
    """
    method, seed = options.method, options.seed
    frame, classes, rows, examples = prepare_training_set(
        recordings, names, groups, epochs=options.epochs, seed=seed
    )
    usual_tuner = METHODS[method].tuner if len(rows) >= _LEAST_TO_TUNE else "none"
    examples = replace(examples, tuner=options.tuner or usual_tuner)
    folds = split_into_folds(examples.labels, examples.groups, np.random.default_rng(seed))
    surroundings = None
    if survey is not None and "contrast" in METHODS[method].members:
        examples, surroundings = with_contrasts(examples, survey, frame, rows)
    kinds = {
        kind: count for kind, count in METHODS[method].members.items() if surroundings or kind != "contrast"
    }
    members, scores = train_members(examples, folds, kinds, workers=options.workers)
    model = Model(
        method=method,
        tuner=examples.tuner,
        classes=tuple(map(str, classes)),
        frame=frame,
        members=tuple(members),
        calibration=fit_calibration(scores, examples.labels, surroundings, np.ones(len(rows), bool)),
        novelty=Novelty.of(examples.traces, examples.top, fold_masks(folds)),
    )
    mixed = (
        [] if examples.groups is None else classes_split_at_random(examples.labels, examples.groups, folds)
    )
    held_out = held_out_probabilities(scores, examples.labels, folds, surroundings)
    return Fit(model, rows, examples.labels, folds, held_out, tuple(model.classes[label] for label in mixed))


def prepare_training_set(
    recordings: Sequence[Recording],
    names: np.ndarray,
    groups: np.ndarray | None,
    *,
    epochs: int | None,
    seed: int,
) -> tuple[Frame, np.ndarray, np.ndarray, TrainingSet]:
    """The frame that suits the traces, the classes in order, the rows that can be learned, and those rows."""
    if len(names) > MAX_LABELLED:
        raise InputError(f"There are over {MAX_LABELLED:,} labelled traces. Train on a sample of them.")
    first = originals(recordings)
    disputed = np.isin(first, first[names != names[first]])  # one trace under two labels teaches neither
    rows = np.flatnonzero((first == np.arange(len(names))) & ~disputed & ~is_dead(recordings))
    _check_classes(
        Counter(dict.fromkeys(names.tolist(), 0) | Counter(names[rows].tolist())), len(names) - len(rows)
    )
    usable = Recording.pick(recordings, rows)
    frame = Frame.suiting(usable)
    classes, labels = np.unique(names[rows], return_inverse=True)
    groups = None if groups is None or len(set(groups[rows])) < 2 else groups[rows]
    traces = frame.conform(usable).traces
    features = {"envelope": envelope_features(traces, frame.top)}
    return (
        frame,
        classes,
        rows,
        TrainingSet(traces, labels, groups, frame.top, "none", epochs, seed, features),
    )


def with_contrasts(
    examples: TrainingSet, survey: Survey, frame: Frame, rows: np.ndarray
) -> tuple[TrainingSet, Surroundings]:
    """The training set with its contrasts. `rows` counts among the survey's labelled points."""
    is_labelled = pl.col("label").is_not_null()
    site = survey.pick(np.flatnonzero(survey.points.select(is_labelled.any().over("group")).to_series()))
    envelopes = envelope_features(frame.conform(site.recordings).traces, frame.top)
    whole = Surroundings.of(envelopes, Signs.of(site.recordings, site.points), site.points)
    own = whole.pick(np.flatnonzero(site.points.select(is_labelled).to_series())[rows], site.points)
    return replace(examples, features={**examples.features, "contrast": own.contrasts}), own


def train_members(
    examples: TrainingSet, folds: np.ndarray, kinds: dict[str, int], *, workers: Workers
) -> tuple[list[Member], dict[str, np.ndarray]]:
    """So many members of each kind from all the traces, and each kind's scores for the held-out ones."""
    nothing = np.zeros(len(folds), bool)
    masks = fold_masks(folds)
    plan = [(kind, held) for kind, count in kinds.items() for held in [*masks, *[nothing] * count]]
    seeds = np.random.SeedSequence(examples.seed).generate_state(len(masks) + max(kinds.values())).tolist()
    jobs = [
        (kind, replace(examples, seed=seed), held)
        for kind in kinds
        for seed, held in zip(seeds, (held for each, held in plan if each == kind), strict=False)
    ]
    members, scores = [], {kind: np.zeros((len(folds), examples.labels.max() + 1)) for kind in kinds}
    import_module("sklearn.svm")  # now, so that the limit covers its libraries too
    with threadpool_limits(1):
        answers = with_progress(parallel_map(_learn, jobs, workers), total=len(jobs), label="Training")
        for (kind, held), answer in zip(plan, answers, strict=True):
            if isinstance(answer, Member):
                members.append(answer)
            else:
                scores[kind][held] = answer
    return members, scores


def held_out_probabilities(
    scores: Scores, labels: np.ndarray, folds: np.ndarray, surroundings: Surroundings | None
) -> np.ndarray:
    """Each fold's probabilities, with a calibration that is fitted on the other folds."""
    chances = np.empty_like(next(iter(scores.values())))
    for held in fold_masks(folds):
        calibration = fit_calibration(scores, labels, surroundings, ~held)
        chances[held] = softmax(calibration.logits(scores, surroundings)[held])
    return chances


def _learn(job: tuple[str, TrainingSet, np.ndarray]) -> Member | np.ndarray:
    """A member or, if some traces are held out, only its scores for them."""
    kind, examples, held = job
    member = LEARNERS[kind](examples.part(~held))
    return member.scores(examples.inputs(kind)[held]) if held.any() else member


def _check_classes(counts: Counter[object], unusable: int) -> None:
    if len(counts) < 2:
        raise InputError(
            f"Every labelled trace is {listed(map(quoted, counts))}, and training needs two classes or more. "
            "Add cores of another class, or rank the points with: wayworks joints screen"
        )
    if len(counts) > MAX_CLASSES:
        raise InputError(
            f"There are {len(counts):,} different labels, over the limit of {MAX_CLASSES} classes. "
            "Check that the label column holds classes, or name the right one with --column label=HEADER."
        )
    if rare := [f"{quoted(name)} has {count}" for name, count in counts.items() if count < LEAST_PER_CLASS]:
        aside = f", without {counted(unusable, 'dead or repeated trace')}" if unusable else ""
        raise InputError(
            f"A class needs at least {LEAST_PER_CLASS} labelled traces, and {listed(rare)}{aside}. "
            "Check the spelling, add cores, merge it into another class, or leave its labels blank."
        )

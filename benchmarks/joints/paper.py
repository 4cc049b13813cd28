"""The paper's model for its full 500 epochs on synthetic traces, and the optimisers on a shifted sphere."""

from dataclasses import replace

import numpy as np
from sklearn.model_selection import train_test_split

from wayworks import joints
from wayworks.joints.methods.fitting import prepare_training_set
from wayworks.joints.methods.learners import LEARNERS
from wayworks.joints.optimisers import OPTIMISERS


def smoke_test() -> None:
    survey = joints.synthesise().survey
    *_, examples = prepare_training_set(
        survey.recordings, survey.points["label"].to_numpy(), None, epochs=None, seed=0
    )
    taught, tested = train_test_split(np.arange(len(survey)), test_size=0.2, random_state=0)
    member = LEARNERS["paper"](replace(examples, tuner="ihlbo").part(taught))
    right = member.scores(examples.traces[tested]).argmax(axis=1) == examples.labels[tested]
    print(f"paper with ihlbo, synthetic: {right.mean():.1%} of {len(tested)} test traces")


def optimisers() -> None:
    for name in OPTIMISERS:
        medians = [
            np.median(
                [
                    joints.minimise(
                        lambda x, at=at: np.square(x - at).sum(),
                        [(-10, 10)] * 5,
                        method=name,
                        evaluations=1000,
                        seed=seed,
                    ).fitness
                    for seed in range(30)
                ]
            )
            for at in (0, np.array([6, -4, 3, -7, 5]))
        ]
        print(f"{name}: {medians[0]:.2g} on a sphere at the origin, {medians[1]:.2g} on a shifted one")


if __name__ == "__main__":
    optimisers()
    smoke_test()

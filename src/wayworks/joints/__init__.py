"""Find cold joints and other defects in concrete from hammer traces.

>>> from wayworks import joints
>>> trained = joints.train("cores.csv", rate=500_000)
>>> joints.classify("survey.csv", model=trained, rate=500_000).save("results")
"""

from typing import TYPE_CHECKING

from wayworks.common.lazy import lazy_api

if TYPE_CHECKING:
    from wayworks.joints.api import classify, compare, demo, init, read, screen, synthesise, thickness, train
    from wayworks.joints.classifier import Classifier
    from wayworks.joints.model import Model
    from wayworks.joints.optimisers import Minimum, minimise
    from wayworks.joints.results import Classification, Comparison, Screening, Synthesis, Thickness, Training
    from wayworks.joints.traces import Survey

__all__ = [
    "Classification",
    "Classifier",
    "Comparison",
    "Minimum",
    "Model",
    "Screening",
    "Survey",
    "Synthesis",
    "Thickness",
    "Training",
    "classify",
    "compare",
    "demo",
    "init",
    "minimise",
    "read",
    "screen",
    "synthesise",
    "thickness",
    "train",
]

__getattr__ = lazy_api(
    __name__, __all__, Minimum="optimisers", minimise="optimisers", Classifier="classifier", Model="model"
)


def __dir__() -> list[str]:
    return __all__

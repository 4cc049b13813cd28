"""The class that each command returns. `docs/joints/first-survey.md` explains each column."""

from wayworks.joints.results.classification import Classification
from wayworks.joints.results.comparison import Comparison
from wayworks.joints.results.screening import Screening
from wayworks.joints.results.survey import SurveyResult
from wayworks.joints.results.synthesis import Synthesis
from wayworks.joints.results.thickness import Thickness
from wayworks.joints.results.training import Training

__all__ = ["Classification", "Comparison", "Screening", "SurveyResult", "Synthesis", "Thickness", "Training"]

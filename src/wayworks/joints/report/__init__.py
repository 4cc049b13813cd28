"""Each command's result, with its findings in words and its page."""

from wayworks.joints.report.comparison import Comparison
from wayworks.joints.report.survey import Classification, Screening, Synthesis
from wayworks.joints.report.training import Training

__all__ = ["Classification", "Comparison", "Screening", "Synthesis", "Training"]

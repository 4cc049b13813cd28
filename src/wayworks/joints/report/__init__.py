"""Each command's result, with its findings in words and its page."""

from wayworks.joints.report.classification import Classification
from wayworks.joints.report.comparison import Comparison
from wayworks.joints.report.screening import Screening
from wayworks.joints.report.synthesis import Synthesis
from wayworks.joints.report.thickness import Thickness
from wayworks.joints.report.training import Training

__all__ = ["Classification", "Comparison", "Screening", "Synthesis", "Thickness", "Training"]

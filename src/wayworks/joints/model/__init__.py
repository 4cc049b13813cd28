"""A trained model: what it computes, and its file. Using one needs no scikit-learn."""

from wayworks.joints.model.members import Member
from wayworks.joints.model.novelty import Novelty
from wayworks.joints.model.stored import Model

__all__ = ["Member", "Model", "Novelty"]

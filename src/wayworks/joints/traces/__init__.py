"""Traces from every form of file, and what can be told from a trace alone."""

from wayworks.joints.traces.frame import Conformed, Frame
from wayworks.joints.traces.quality import is_clipped, is_dead, is_noise, originals
from wayworks.joints.traces.signals import from_onset, log_spectra, onsets, resting_levels, z_scores
from wayworks.joints.traces.survey import Recording, Survey

__all__ = [
    "Conformed",
    "Frame",
    "Recording",
    "Survey",
    "from_onset",
    "is_clipped",
    "is_dead",
    "is_noise",
    "log_spectra",
    "onsets",
    "originals",
    "resting_levels",
    "z_scores",
]

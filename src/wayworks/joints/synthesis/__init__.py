"""Simulated hammer traces, for the demo and the tests. They show nothing about accuracy on real concrete."""

from wayworks.joints.synthesis.slabs import echo_trace, slab_survey
from wayworks.joints.synthesis.surveys import ASSUMPTIONS, cored_points, lining_survey

__all__ = ["ASSUMPTIONS", "cored_points", "echo_trace", "lining_survey", "slab_survey"]

"""Every form of trace file, into one `Survey`."""

from wayworks.joints.readers.surveys import Traces, read_survey

__all__ = ["Traces", "read_survey"]

"""A simulated survey as a table to copy from."""

import polars as pl

from wayworks.joints.traces import Survey

_COMMENTS = """\
# Simulated traces, one on each row. Only the samples are needed: s1, s2 and so on.
# label: what a core showed, or blank. group: the slab or ring or pour. x and y: where on the lining.
# rate_hz: the sampling rate, or give --rate. synthetic: leave this column out of your own file.
"""


def starter_table(survey: Survey) -> bytes:
    """A survey as a CSV file with a trace on each row."""
    (recording,) = survey.recordings
    samples = pl.DataFrame(
        recording.samples, schema=[f"s{i + 1}" for i in range(recording.length)], orient="row"
    )
    points = survey.points.with_columns(rate_hz=round(recording.rate_hz), synthetic=pl.lit("yes"))
    return (_COMMENTS + points.hstack(samples).write_csv(float_scientific=False)).encode()

"""The colours of classes, and waveforms."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import quantity
from wayworks.common.report.theme import BLUE, ORANGE, RED, distinct_colours
from wayworks.joints.traces import Survey

NO_CLASS = "no signal"
_WAVE_POINTS = 256


def class_colours(classes: Sequence[str], sound: str | None) -> dict[str, str]:
    """Sound concrete is pale, so that defects stand out."""
    others = (each for each in distinct_colours(len(classes) + 2) if each not in (RED, ORANGE))
    defects = dict(zip((each for each in classes if each != sound), (RED, ORANGE, *others), strict=False))
    return defects | ({sound: "#c5d9e8"} if sound else {})


def waveform(survey: Survey, row: int, colour: str = BLUE) -> Spec:
    """One trace. A long one keeps the highest and lowest sample of each stretch, so no peak is lost."""
    (recording,) = survey.pick(np.array([row])).recordings
    trace, times = recording.samples[0], np.arange(recording.length)
    if len(trace) > 2 * _WAVE_POINTS:
        stretches = np.array_split(times, _WAVE_POINTS)
        times = np.unique([each[pick(trace[each])] for each in stretches for pick in (np.argmin, np.argmax)])
    rows = pl.DataFrame({"t": times * 1000 / recording.rate_hz, "v": trace[times].astype(float)}).select(
        pl.all().round_sig_figs(4)
    )
    axes = {
        "x": quantity("t", "Time, ms", nice=False),
        "y": quantity("v", "Signal", zero=False) | {"axis": {"tickCount": 3, "format": "~g"}},
    }
    return {
        **canvas(rows, height=80),
        "mark": {"type": "line", "strokeWidth": 1.2, "color": colour},
        "encoding": axes,
    }

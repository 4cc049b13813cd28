"""National Instruments' TDMS and LVM, in which one channel may hold several blows."""

import io
import logging
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from wayworks.common.errors import quoted
from wayworks.common.files import decode, read_bytes
from wayworks.joints.readers.layout import is_time_header, time_unit_s
from wayworks.joints.readers.parts import Channel, rate_of
from wayworks.joints.traces.survey import LEAST_SAMPLES


def read_tdms(path: Path) -> list[Channel]:
    from nptdms import TdmsFile
    from nptdms.log import log_manager

    log_manager.set_level(logging.ERROR)
    file = TdmsFile.read(io.BytesIO(read_bytes(path)))
    if file.file_status.incomplete_final_segment:
        raise ValueError("it is cut short")
    return [channel for group in file.groups() for channel in _tdms_group(group.channels())]


def _tdms_group(channels: list[Any]) -> Iterator[Channel]:
    """A channel of times serves the channels after it or, if it comes last, those before."""
    filled = [each for each in channels if len(each) and each.dtype.kind in "iufM"]
    clocks = [each for each in filled if each.dtype.kind == "M" or is_time_header(each.name.rstrip("*"))]
    clock = next(iter(clocks), None)
    for channel in filled:
        if any(channel is each for each in clocks):
            clock = channel
            continue
        said = channel.properties
        unit_s = _unit_s(said.get("wf_xunit_string"))
        times_s = _tdms_times_s(clock) if clock is not None and len(clock) == len(channel) else None
        yield from _blows(
            channel.name,
            channel[:],
            times_s,
            step_s=float(said.get("wf_increment", 0)) * unit_s,
            start_s=float(said.get("wf_start_offset", 0)) * unit_s,
            block=int(said.get("wf_samples", 0)),
        )


def _tdms_times_s(clock: Any) -> np.ndarray | None:
    if clock.dtype.kind == "M":
        return (clock[:] - clock[0]) / np.timedelta64(1, "s")
    unit = clock.properties.get("unit_string")
    unit_s = _unit_s(unit) if unit else time_unit_s(clock.name, "")
    is_count = unit_s is None and (np.diff(clock[:]) == 1).all()
    return None if is_count else clock[:].astype(float) * (unit_s or 1)


def _unit_s(unit: str | None) -> float:
    if (unit_s := time_unit_s("", unit) if unit else 1) is None:
        raise ValueError(f"its samples are spaced in {quoted(unit)}, which is no unit of time")
    return unit_s


def read_lvm(path: Path) -> list[Channel]:
    """Read from text, since given a path lvm_read would open a pickle beside it."""
    import lvm_read

    file: Any = lvm_read.read_str(decode(read_bytes(path), name=str(path)))
    return [channel for number in range(file["Segments"]) for channel in _lvm_segment(file[number])]


def _lvm_segment(segment: dict[str, Any]) -> Iterator[Channel]:
    if "Frequency" in segment.get("X_Dimension", []):
        raise ValueError("it holds spectra, not traces")
    steps, starts, counts = (
        iter([each for each in segment.get(key, []) if not np.isnan(each)])
        for key in ("Delta_X", "X0", "Samples")
    )
    times_s = None
    for name, column in zip(segment.get("Channel names", []), segment["data"].T, strict=False):
        # Channels may end early.
        samples = column[: np.flatnonzero(~np.isnan(column)).max(initial=-1) + 1]
        if name == "X_Value":
            times_s = samples if len(samples) else None
        elif name != "Comment":
            step_s, start_s, block = next(steps, 0), next(starts, 0), int(next(counts, 0))
            if len(samples) < block:
                raise ValueError("it is cut short")
            if len(samples):
                own_s = None if times_s is None else times_s[: len(samples)]
                yield from _blows(name, samples, own_s, step_s=step_s, start_s=start_s, block=block)


def _blows(
    name: str, samples: np.ndarray, times_s: np.ndarray | None, *, step_s: float, start_s: float, block: int
) -> Iterator[Channel]:
    """A trace for each blow. The header gives the step, the start, and the samples in one write."""
    breaks = [] if times_s is None else _breaks(times_s)
    breaks = breaks or _blocks_of_blows(samples, block)
    edges = [0, *breaks, len(samples)]
    if breaks and np.ptp(np.diff(edges)):
        raise ValueError(
            f"the times of {quoted(name)} jump at sample {breaks[0] + 1:,}, but not into blows of one length"
        )
    if times_s is not None:
        step_s, start_s = _step_s(times_s[: edges[1]], step_s), float(times_s[0])
    for first, end in pairwise(edges):
        yield Channel(name, samples[first:end], rate_of(step_s), start_s=start_s)


def _breaks(times_s: np.ndarray) -> list[int]:
    """Where the times start again, or leap. Printed times may repeat, and then move by their last digit."""
    steps = np.diff(times_s)
    if not (steps > 0).any():
        return []
    return (np.flatnonzero((steps < 0) | (steps > 2.5 * np.median(steps[steps > 0]))) + 1).tolist()


def _blocks_of_blows(samples: np.ndarray, block: int) -> list[int]:
    """Writes whose times run on are one trace, unless each is a loud wave that dies away."""
    if block < LEAST_SAMPLES or len(samples) % block:
        return []
    quarters = np.array([each.std(axis=1) for each in np.array_split(samples.reshape(-1, block), 4, axis=1)])
    loudest = quarters.max(axis=0)
    is_blow = (quarters[-1] < loudest / 2) & (loudest > loudest.max() / 5)
    return list(range(block, len(samples), block)) if is_blow.all() else []


def _step_s(times_s: np.ndarray, declared_s: float) -> float:
    """The header's step has more digits than printed times, so it holds unless they contradict it."""
    span, steps = float(np.ptp(times_s)), max(len(times_s) - 1, 1)
    if abs(span - declared_s * steps) <= np.diff(times_s).max(initial=0) or not span:
        return declared_s
    return float(f"{span / steps:.9g}")

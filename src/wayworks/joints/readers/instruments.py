"""Instruments' own formats, each through the library that knows it."""

import io
import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from wayworks.common.errors import InputError
from wayworks.common.files import decode, read_bytes
from wayworks.joints.readers.parts import Channel

_SIGNATURES = {
    b"RIFF": "WAV",
    b"RF64": "WAV",
    b"TDSm": "TDMS",
    b"\x55\x3a": "SEG-2",
    b"\x3a\x55": "SEG-2",
    b"LabVIEW M": "LVM",
}
SUFFIXES = {
    ".wav": "WAV",
    ".tdms": "TDMS",
    ".sg2": "SEG-2",
    ".seg2": "SEG-2",
    ".sgy": "SEG-Y",
    ".segy": "SEG-Y",
    ".lvm": "LVM",
}


def instrument_format(path: Path, data: bytes) -> str | None:
    """By its first bytes, since SEG-2 is often named `.dat`, or else by its suffix."""
    signed = (name for signature, name in _SIGNATURES.items() if data.startswith(signature))
    return next(signed, SUFFIXES.get(path.suffix.lower()))


def read_instrument(path: Path, form: str) -> list[Channel]:
    """Every channel that holds numbers, in the instrument's own unit."""
    try:
        channels = _READERS[form](path)
    except ImportError as error:
        raise InputError(
            f'{path}: {form} files need more libraries. Install Wayworks with its "instruments" extra.'
        ) from error
    except InputError:
        raise
    except Exception as error:  # these libraries raise whatever a damaged file happens to cause
        raise InputError(f"{path}: this is not a readable {form} file ({error}). Export it again.") from error
    if not channels:
        raise InputError(f"{path}: this {form} file holds no samples. Export it again.")
    return channels


def _rate(step_s: Any) -> float | None:
    return 1 / float(step_s) if step_s and 0 < float(step_s) < 1 else None


def _wav(path: Path) -> list[Channel]:
    import soundfile

    samples, rate = soundfile.read(io.BytesIO(read_bytes(path)), dtype="float32", always_2d=True)
    return [Channel(str(number), each, float(rate)) for number, each in enumerate(samples.T, 1)]


def _tdms(path: Path) -> list[Channel]:
    from nptdms import TdmsFile
    from nptdms.log import log_manager

    log_manager.set_level(logging.ERROR)
    file = TdmsFile.read(io.BytesIO(read_bytes(path)))
    if file.file_status.incomplete_final_segment:
        raise ValueError("it is cut short")
    return [
        Channel(channel.name, channel[:], _rate(channel.properties.get("wf_increment")))
        for group in file.groups()
        for channel in group.channels()
        if len(channel) and channel.dtype.kind in "iuf" and channel.name.lower() != "time"
    ]


def _seg2(path: Path) -> list[Channel]:
    with warnings.catch_warnings(action="ignore"):  # it warns of every maker's own header fields
        from obspy.io.seg2.seg2 import SEG2

        traces: Any = SEG2().read_file(io.BytesIO(read_bytes(path)))
    return [
        Channel(
            str(number),
            each.data * float(each.stats.seg2.get("DESCALING_FACTOR", 1)),
            _rate(each.stats.delta),
        )
        for number, each in enumerate(traces, 1)
    ]


def _segy(path: Path) -> list[Channel]:
    import segyio

    with segyio.open(str(path), ignore_geometry=True) as file:
        rate = _rate(segyio.tools.dt(file, fallback_dt=0) / 1e6)
        return [Channel(str(number), each, rate) for number, each in enumerate(file.trace.raw[:], 1)]


def _lvm(path: Path) -> list[Channel]:
    """Read from text, since given a path lvm_read would open a pickle beside it."""
    import lvm_read

    file: Any = lvm_read.read_str(decode(read_bytes(path), name=str(path)))
    channels = []
    for number in range(file["Segments"]):
        segment, rate = file[number], None
        for name, column, step_s in _lvm_columns(segment):
            # Channels may end early.
            samples = column[: np.flatnonzero(~np.isnan(column)).max(initial=-1) + 1]
            if name == "X_Value":
                rate = _rate(np.ptp(samples) / max(len(samples) - 1, 1)) if len(samples) else None
            elif name != "Comment" and len(samples):
                channels.append(Channel(name, samples, rate or _rate(step_s)))
    return channels


def _lvm_columns(segment: dict[str, Any]) -> list[tuple[str, np.ndarray, float]]:
    steps = iter([each for each in segment.get("Delta_X", []) if not np.isnan(each)])
    named = zip(segment.get("Channel names", []), segment["data"].T, strict=False)
    return [(name, column, 0 if name == "X_Value" else next(steps, 0)) for name, column in named]


_READERS: dict[str, Callable[[Path], list[Channel]]] = {
    "WAV": _wav,
    "TDMS": _tdms,
    "SEG-2": _seg2,
    "SEG-Y": _segy,
    "LVM": _lvm,
}

"""The seismographs' SEG-2 and SEG-Y."""

import io
import struct
import warnings
from pathlib import Path
from typing import Any

from wayworks.common.files import read_bytes
from wayworks.joints.readers.parts import Channel, rate_of

_SEG2_AUXILIARY = ("TEST_DATA", "UPHOLE")
_SEGY_AUXILIARY = (*range(3, 11), *range(18, 23))  # dummies, time breaks, sweeps and source signatures
_SEGY_DEAD = 2
# Offsets into the file, of fields in the binary header.
_FORMAT_CODE, _EXTENDED_INTERVAL, _REVISION, _HEADERS_END = 3224, 3272, 3500, 3600


class _Whole(io.BytesIO):
    """A file that never gives less than is asked of it."""

    def read(self, size: int | None = -1, /) -> bytes:
        if len(data := super().read(size)) < (size or 0):
            raise ValueError("it is cut short")
        return data


def read_seg2(path: Path) -> list[Channel]:
    with warnings.catch_warnings(action="ignore"):  # it warns of every maker's own header fields
        from obspy.io.seg2.seg2 import SEG2

        class Undated(SEG2):
            """ObsPy refuses dates that it cannot parse, and none is needed here."""

            def parse_free_form(self, free_form_str: bytes, attrib_dict: Any) -> None:
                super().parse_free_form(free_form_str, attrib_dict)
                attrib_dict.pop("ACQUISITION_DATE", None)

        traces: Any = Undated().read_file(_Whole(read_bytes(path)))
    return [
        Channel(
            str(number),
            each.data * float(each.stats.seg2.get("DESCALING_FACTOR", 1)),
            rate_of(each.stats.delta),
            start_s=float(each.stats.seg2.get("DELAY", 0)),
            number=number,
        )
        for number, each in enumerate(traces, 1)
        if each.stats.seg2.get("TRACE_TYPE", "").upper() not in _SEG2_AUXILIARY
    ]


def read_segy(path: Path) -> list[Channel]:
    import segyio

    head, field = read_bytes(path)[:_HEADERS_END], segyio.TraceField
    is_little = head[_FORMAT_CODE] != 0  # the code is under 256, so one of its two bytes is 0
    (extended_us,) = struct.unpack_from("<d" if is_little else ">d", head, _EXTENDED_INTERVAL)
    is_revision_2 = 2 in head[_REVISION : _REVISION + 2]
    with segyio.open(str(path), ignore_geometry=True, endian="little" if is_little else "big") as file:
        step_us = (is_revision_2 and extended_us) or segyio.tools.dt(file, fallback_dt=0)
        kinds, delays_ms, scalars, weights = (
            file.attributes(each)[:].tolist()
            for each in (
                field.TraceIdentificationCode,
                field.DelayRecordingTime,
                field.ScalarTraceHeader,
                field.TraceWeightingFactor,
            )
        )
        return [
            Channel(
                str(i + 1),
                samples * (0 if kinds[i] == _SEGY_DEAD else 2.0 ** -weights[i]),
                rate_of(step_us / 1e6),
                start_s=delays_ms[i] / 1000 * (-1 / scalars[i] if scalars[i] < 0 else scalars[i] or 1),
                number=i + 1,
            )
            for i, samples in enumerate(file.trace.raw[:])
            if kinds[i] not in _SEGY_AUXILIARY
        ]

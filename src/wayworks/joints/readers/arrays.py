"""NumPy's files, and arrays from Python. Nothing is ever unpickled."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from tokenize import TokenError
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, listed
from wayworks.common.tables import Column, Reading
from wayworks.common.tables.archives import check_unpacked_size
from wayworks.common.tables.chosen import narrowed
from wayworks.common.tables.headers import match_headers
from wayworks.common.tables.reader import settle_columns
from wayworks.joints.readers.columns import POINT_COLUMNS
from wayworks.joints.readers.parts import Rows
from wayworks.joints.readers.samples import check_direction, checked_samples
from wayworks.joints.traces import Survey
from wayworks.joints.traces.survey import POINT_SCHEMA

ARRAY_COLUMNS = (Column("traces", ("traces",)), *POINT_COLUMNS)


def read_numpy(name: str, data: bytes, reading: Reading) -> Rows:
    """An `.npz` of named arrays, or an `.npy` of traces."""
    try:
        check_unpacked_size(data, name)
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        stored = {"traces": loaded} if isinstance(loaded, np.ndarray) else loaded
        wanted = _names(name, list(stored), reading).values()
        arrays = {key: stored[key] if key in wanted else None for key in stored}
    except InputError:
        raise
    except (
        ValueError,
        OSError,
        EOFError,
        MemoryError,
        RuntimeError,
        TokenError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(
            f"{name}: this NumPy file is damaged, or holds Python objects, which are not safe to open. "
            "Save it again with plain arrays, and text as astype(str)."
        ) from error
    return read_arrays(name, arrays, reading)


def read_arrays(name: str, given: Mapping[str, Any], reading: Reading) -> Rows:
    """`traces`, and perhaps `sampling_rate` and an array for each thing that is known of the points."""
    names = _names(name, list(given), reading)
    try:
        arrays = {ours: np.asarray(given[key]) for ours, key in names.items()}
    except ValueError as error:
        raise InputError(
            f"{name}: the traces differ in length. Give each length as its own array."
        ) from error
    if "traces" not in arrays:
        raise InputError(
            f"{name}: there is no array named traces, only {listed(given) or 'nothing'}. Rename it."
        )
    samples = checked_samples(name, np.atleast_2d(arrays["traces"]))
    if not any(arrays[key].size == len(samples) for key in POINT_SCHEMA if key in arrays):
        check_direction(name, samples, "give traces.T. If each row is a trace, add an id array.")
    known = {key: _column(name, key, arrays[key], len(samples)) for key in POINT_SCHEMA if key in arrays}
    rates = arrays.get("rate")
    if rates is not None:
        if (
            rates.dtype.kind not in "iuf"
            or rates.size not in (1, len(samples))
            or not ((rates >= 1) & (rates < 1e12)).all()
        ):
            raise InputError(f"{name}: sampling_rate must be a number of Hz, like 500000.")
        rates = np.broadcast_to(rates.ravel().astype(float), len(samples))
    unused = [key for key in given if key not in names.values()]
    notes = (f"{name}: the arrays {listed(unused)} are not used.",) * bool(unused)
    return Rows(samples, rates, known, bool(np.any(arrays.get("synthetic", False))), notes)


def _names(name: str, keys: list[str], reading: Reading) -> dict[str, str]:
    """The key that holds each thing, by the names that a table's columns may have."""
    reading = narrowed(reading, keys)
    found = settle_columns(name, 1, keys, match_headers(keys, ARRAY_COLUMNS, reading.columns), reading)
    return {ours: keys[place] for ours, place in found.items()}


def npz_bytes(survey: Survey) -> bytes:
    """A survey of one recording, as `read_numpy` reads it."""
    (recording,), file = survey.recordings, io.BytesIO()
    known = {each.name: np.array(each.to_list()) for each in survey.points if not each.has_nulls()}
    np.savez(
        file,
        allow_pickle=False,
        traces=recording.samples,
        sampling_rate=recording.rate_hz,
        synthetic=survey.synthetic,
        **known,
    )
    return file.getvalue()


def _column(name: str, key: str, array: np.ndarray, count: int) -> pl.Series:
    if array.size != count:
        raise InputError(f"{name}: {key} has {array.size:,} entries for {count:,} traces. Give one for each.")
    if key not in "xy":
        texts = (
            each.decode(errors="replace") if isinstance(each, bytes) else each
            for each in array.ravel().tolist()
        )
        return pl.Series([None if each is None else str(each) for each in texts], dtype=pl.String)
    if array.dtype.kind not in "iuf" or np.isinf(array).any():
        raise InputError(f"{name}: {key} must be an array of finite numbers.")
    return pl.Series(array.ravel().astype(float)).fill_nan(None)

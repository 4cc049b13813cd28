"""From the files, folders and manifests that a command names, to one survey."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, counted, listed, quoted
from wayworks.common.files import Upload, read_bytes
from wayworks.common.results import files_among
from wayworks.common.tables import Reading, Source, check_names, shared_by_tables
from wayworks.common.tables.chosen import narrowed
from wayworks.common.tables.reader import open_grids, top_cells
from wayworks.joints.options import TraceReadOptions
from wayworks.joints.readers.arrays import ARRAY_COLUMNS, read_arrays, read_numpy
from wayworks.joints.readers.columns import MANIFEST_COLUMNS, unified
from wayworks.joints.readers.folders import files_in, is_named, told_apart, unreadable
from wayworks.joints.readers.instruments import instrument_format, read_instrument
from wayworks.joints.readers.layout import find_layout, lists_files
from wayworks.joints.readers.manifest import Manifest
from wayworks.joints.readers.oscilloscope import read_columns
from wayworks.joints.readers.parts import Channel, Rows
from wayworks.joints.readers.samples import checked_samples
from wayworks.joints.readers.trace_rows import read_trace_rows
from wayworks.joints.traces import Recording, Survey
from wayworks.joints.traces.survey import MAX_SAMPLES, POINT_SCHEMA

OneSource = Source | np.ndarray | Mapping[str, Any]
Traces = OneSource | Sequence[OneSource] | Survey

_SCHEMA = POINT_SCHEMA | dict.fromkeys(("source", "path", "channel", "number"), pl.String)


def read_survey(traces: Traces, options: TraceReadOptions) -> Survey:
    """Every trace, in the order given, with what the files and manifests say of its point."""
    manifest = options.manifest
    check_names(options.reading.columns, (*ARRAY_COLUMNS, *MANIFEST_COLUMNS))
    with (nullcontext if manifest is None else shared_by_tables)(options.reading) as reading:
        survey = _SurveyBuilder(options, reading)
        if manifest is not None:
            own = replace(reading, sheet=None, usual_sheet=options.sheet and options.sheet.lower())
            survey.manifests.append(Manifest.read(manifest, own))
            survey.seen.update(files_among(manifest))
        for source in traces if isinstance(traces, list | tuple) else [traces]:
            survey.add(source)
    return survey.finished()


class _SurveyBuilder:
    def __init__(self, options: TraceReadOptions, reading: Reading) -> None:
        self.options, self.reading = options, reading
        self.points: dict[str, list[Any]] = {name: [] for name in _SCHEMA}
        self.recordings: list[Recording] = []
        self.manifests: list[Manifest] = []
        self.seen: set[Path] = set()
        self.notes: list[str] = []
        self.skipped: list[Path] = []
        self.synthetic, self.samples, self.split_files = False, 0, 0

    def add(self, source: Any) -> None:
        if isinstance(source, Survey):
            self._add_survey(source)
        elif isinstance(source, np.ndarray | Mapping):
            arrays = source if isinstance(source, Mapping) else {"traces": source}
            self._add_rows("the array", None, read_arrays("the array", arrays, self.reading))
        elif isinstance(source, str | os.PathLike):
            files, passed_over = files_in(Path(source))
            if passed_over:
                self.notes.append(f"{source}: these are not traces, and are not read: {listed(passed_over)}.")
            self._add_files(files)
        elif isinstance(source, Upload | pl.DataFrame | pl.LazyFrame) or hasattr(source, "to_csv"):
            self._add_text(source, None)
        else:
            raise InputError(
                f"Traces cannot be read from a {type(source).__name__}. Give files, a frame or an array."
            )

    def _add_survey(self, survey: Survey) -> None:
        self._add_points(len(survey), **survey.points.to_dict(as_series=False))
        self.recordings += survey.recordings
        self.synthetic |= survey.synthetic

    def finished(self) -> Survey:
        if not self.recordings:
            raise InputError("No traces were given. Name a file or a folder of them.")
        for name in self.options.skip or ():
            if not any(is_named(path, name) for path in self.skipped):
                raise InputError(f"--skip {quoted(name)} names none of the files. Check its spelling.")
        if self.skipped:
            self.notes.insert(0, f"Left out, as --skip asks: {listed(path.name for path in self.skipped)}.")
        points = told_apart(pl.DataFrame(self.points, schema=_SCHEMA))
        for manifest in self.manifests:
            points = manifest.applied(points)
            self.notes += manifest.table.cautions
        blanks = set(points["label"].filter(unified(points["label"]).is_null())) - {None, "", "nan"}
        if blanks:
            self.notes.append(f"The labels {listed(map(quoted, sorted(blanks)))} are taken as blank.")
        points = points.select(*POINT_SCHEMA, "source").with_columns(
            unified(points[name]) for name in ("label", "group")
        )
        if self.split_files:
            self.notes.append(
                f"{counted(self.split_files, 'file')} had several channels, and each is a point. --channel "
                "picks one."
            )
        return Survey(
            points, tuple(_joined(self.recordings)), self.synthetic, tuple(self.notes[:20]), tuple(self.seen)
        )

    def _add_files(self, files: list[Path]) -> None:
        """All are tried, so that one message names every file that stands in the way."""
        faults: dict[Path, InputError] = {}
        for path in files:
            try:
                self._add_file(path)
            except InputError as error:
                if self.samples > MAX_SAMPLES or len(files) == 1:
                    raise
                faults[path] = error
        if faults:
            raise unreadable(faults, any_read=bool(self.recordings))

    def _add_file(self, path: Path) -> None:
        if path.resolve() in self.seen:
            return
        if any(is_named(path, name) for name in self.options.skip or ()):
            self.skipped.append(path)
            self.seen.add(path.resolve())
            return
        data = read_bytes(path)
        self.seen.add(path.resolve())
        if form := instrument_format(path, data):
            self._add_channels(path, read_instrument(path, form))
        elif path.suffix.lower() in (".npz", ".npy"):
            self._add_rows(str(path), path, read_numpy(str(path), data, self.reading))
        else:
            self._add_text(Upload(str(path), data), path)

    def _add_text(self, source: Source, path: Path | None) -> None:
        name, grids = open_grids(source, self.reading, of_numbers=True)
        reading = narrowed(self.reading, top_cells(grids))
        if lists_files(grids, reading):
            self.manifests.insert(0, manifest := Manifest.read(path or source, reading))
            self._add_files(list(filter(Path.is_file, manifest.files())))
            if not self.recordings:
                manifest.applied(pl.DataFrame(schema=_SCHEMA))
        elif (layout := find_layout(name, grids)).has_traces_in_rows(reading):
            self._add_rows(name, path, read_trace_rows(layout, reading))
        else:
            self._add_channels(path or Path(name), read_columns(layout))

    def _add_rows(self, name: str, path: Path | None, rows: Rows) -> None:
        rates = [None] * len(rows.samples) if rows.rates_hz is None else rows.rates_hz.tolist()
        start = 0
        for rate, run in groupby(rates):
            end = start + len(list(run))
            self._add_recording(Recording(name, rows.samples[start:end], self._rate(name, rate)))
            start = end
        known = {key: column.to_list() for key, column in rows.known.items()}
        numbers = list(map(str, range(1, start + 1)))
        before = len(self.points["id"])
        known["id"] = [
            given or str(before + place) for place, given in enumerate(known.get("id", [None] * start), 1)
        ]
        self._add_points(start, **known, channel=numbers, number=numbers, **_origin(name, path, start))
        self.synthetic |= rows.synthetic
        self.notes += rows.notes

    def _add_channels(self, path: Path, channels: list[Channel]) -> None:
        picked = _picked(path, channels, self.options.channel)
        self.split_files += len(picked) > 1
        distinct = len({channel.name for _, channel in picked}) == len(picked)
        for number, channel in picked:
            samples = checked_samples(f"{path}, channel {number}", channel.samples[None])
            rate_hz = self._rate(path, channel.rate_hz, channel.unit_assumed)
            self._add_recording(Recording(str(path), samples, rate_hz, _start_s(channel, rate_hz)))
            name = path.stem if len(picked) == 1 else f"{path.stem}:{channel.name if distinct else number}"
            self._add_points(
                1, id=[name], channel=[channel.name], number=[str(number)], **_origin(str(path), path, 1)
            )

    def _add_points(self, count: int, **known: list[Any]) -> None:
        for name, column in self.points.items():
            column += known.get(name, [None] * count)

    def _add_recording(self, recording: Recording) -> None:
        self.recordings.append(recording)
        self.samples += recording.samples.size
        if self.samples > MAX_SAMPLES:
            raise InputError(
                f"{recording.name}: the traces pass the limit of {MAX_SAMPLES:,} samples. Give them in parts."
            )

    def _rate(self, name: object, own: float | None, unit_assumed: bool = False) -> float:
        given = self.options.rate
        if own is None:
            if given is None:
                raise InputError(
                    f"{name}: the sampling rate is missing. Add --rate with it in Hz, like --rate 500000."
                )
            return given
        scales = (1, 1e3, 1e6, 1e9) if unit_assumed else (1,)
        if given and not any(abs(own * scale / given - 1) < 1e-3 for scale in scales):
            raise InputError(
                f"{name}: its own rate is {own:,.0f} Hz, but --rate is {given:,.0f}. Leave out --rate, or "
                "correct the file."
            )
        return given or own


def _start_s(channel: Channel, rate_hz: float) -> float:
    """A clock whose zero lies long before the trace tells the time of day, and not of the trigger."""
    start_s = channel.start_s * (channel.rate_hz or rate_hz) / rate_hz
    return start_s if abs(start_s) < len(channel.samples) / rate_hz else 0.0


def _origin(name: str, path: Path | None, count: int) -> dict[str, list[Any]]:
    return {"source": [path.name if path else name] * count, "path": [path and str(path.resolve())] * count}


def _picked(path: Path, channels: list[Channel], wanted: str | int | None) -> list[tuple[int, Channel]]:
    numbered = [(channel.number or place, channel) for place, channel in enumerate(channels, 1)]
    if wanted is None:
        return numbered
    named = [each for each in numbered if each[1].name.lower() == str(wanted).lower()]
    if picked := named or [each for each in numbered if str(each[0]) == str(wanted)]:
        return picked
    names = listed(quoted(channel.name) for channel in channels)
    raise InputError(
        f"{path} has no channel {quoted(wanted)}, only {names}. Give a name, or a number from 1."
    )


def _joined(recordings: list[Recording]) -> Iterator[Recording]:
    """Neighbours of one length and rate as one array, which is far quicker to work on than many."""
    for _, run in groupby(recordings, key=lambda each: (each.length, each.rate_hz)):
        first, *others = run
        if others:
            first = replace(
                first,
                samples=np.concatenate([each.samples for each in (first, *others)]),
                start_s=np.concatenate([each.starts_s for each in (first, *others)]),
            )
        yield first

"""The steps of `calibrate`, in order."""

import datetime as dt
import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import tomlkit

from wayworks.common.console import with_progress
from wayworks.common.errors import counted, quoted
from wayworks.common.parallel import parallel_map
from wayworks.terminal.layout import Terminal
from wayworks.terminal.layout.document import open_document
from wayworks.terminal.options import CalibrateOptions
from wayworks.terminal.queue_fit.fitting import MOST_DAYS, Fit, fit_queue
from wayworks.terminal.queue_fit.log import QueueLog, read_log
from wayworks.terminal.queue_fit.posterior import HALF_LIFE_DAYS, LEAST_HALVED
from wayworks.terminal.queue_fit.prediction import LEARN_DAYS, list_trials, predict_waits, run_trial
from wayworks.terminal.results import Calibration
from wayworks.terminal.workflow.calibrate.places import (
    LoggedPlace,
    Subject,
    find_facilities,
    prepare_subject,
    split_places,
)
from wayworks.terminal.workflow.calibrate.plain_terminal import logged_mix, plain_document, write_roster
from wayworks.terminal.workflow.calibrate.tables import held_out_table, scores_table, waits_table
from wayworks.terminal.workflow.calibrate.values import values_table
from wayworks.terminal.workflow.calibrate.writing import is_format_1, write_classes, write_fit

_SERVER_SHARES = (0.5, 0.7, 0.85, 1, 1.15, 1.3)
_WHAT_IF_DAYS = 14


def run_calibration(options: CalibrateOptions) -> Calibration:
    given = None if options.terminal is None else Terminal.of(options.terminal)
    log = read_log(
        options.log,
        reading=replace(options.reading, date_order=options.date_order),
        classes=list(given.passengers.classes) if given else (),
        labels=options.time_labels,
        timezone=options.timezone or (given and given.timezone),
    )
    places = split_places(log, options.place)
    document, subjects = _subjects(options, given, log, places)

    trials = [
        (each.name, own) for each in subjects for own in list_trials(each.periods, each.prior, options.seed)
    ]
    jobs = [
        *(partial(_calibrate, each, options.seed) for each in subjects),
        *(partial(run_trial, each) for _, each in trials),
    ]
    done = list(with_progress(parallel_map(_run, jobs, options.workers), total=len(jobs), label="Fitting"))
    fits, waits, responses = map(list, zip(*done[: len(subjects)], strict=True))
    for place, subject, fit in zip(places, subjects, fits, strict=True):
        write_fit(document, subject, fit)
        if given is None:
            write_roster(document, place, subject, fit.queue.fitted.log_lag_min)

    text, held_out = (
        tomlkit.dumps(document),
        held_out_table([name for name, _ in trials], done[len(subjects) :]),
    )
    terminal, scores = Terminal.checked(tomllib.loads(text), name="terminal.toml"), scores_table(held_out)
    return Calibration(
        waits=waits_table(log.rows, places, subjects, waits),
        fitted=values_table(subjects, fits),
        scores=scores,
        held_out=held_out,
        staffing=pl.concat(responses),
        terminal=terminal,
        terminal_toml=text,
        summary={
            "terminal": terminal.name,
            "airport": terminal.airport or log.airport,
            "layout_assumed": given is None,
            "server_noun": log.server_noun
            if len({each.process.name for each in subjects}) == 1
            else "server",
            "cautions": list(log.cautions),
            "places": {
                each.name: _describe(each, fit, scores) for each, fit in zip(subjects, fits, strict=True)
            },
            "assumptions": _assumptions(log, subjects),
        },
        inputs=options.files,
    )


def _subjects(
    options: CalibrateOptions, given: Terminal | None, log: QueueLog, places: list[LoggedPlace]
) -> tuple[tomlkit.TOMLDocument, list[Subject]]:
    """The document to write in, which gains the log's classes if it has none, and the places to fit."""
    if options.terminal is None:
        if options.facility and len(places) == 1:
            places = [replace(places[0], place=options.facility[:100])]
        document, names = plain_document(log, places)
    else:
        document, names = open_document(options.terminal), []
    if (
        len(mix := logged_mix(log, places)) > 1
        and not is_format_1(document)
        and not (given and given.passengers.classes)
    ):
        write_classes(document, mix)
    terminal = Terminal.checked(tomllib.loads(tomlkit.dumps(document)), name="terminal.toml")
    named = [
        replace(each, process=process, place=place)
        for each, (process, place) in zip(places, names, strict=False)
    ]
    matches = find_facilities(terminal, log, named or places, options.facility)
    return document, [
        prepare_subject(terminal, log, *each, is_users=given is not None)
        for each in zip(places, matches, strict=True)
    ]


def _run(job: Callable[[], Any]) -> Any:
    return job()


def _calibrate(subject: Subject, seed: int) -> tuple[Fit, np.ndarray, pl.DataFrame]:
    """The fit, every period's wait, and the mean wait of the last days with other numbers of servers."""
    fit = fit_queue(subject.periods, subject.prior, seed=seed)
    recent = fit.periods.where(fit.periods.days > fit.periods.days.max(initial=0) - _WHAT_IF_DAYS)
    shares = _SERVER_SHARES if len(recent) else ()
    means_min = [recent.mean(predict_waits(recent, fit.queue, seed=seed, servers=each)[0]) for each in shares]
    response = pl.DataFrame(
        {
            "place": [subject.name] * len(shares),
            "servers_share": shares,
            "wait_mean_min": np.round(means_min, 2),
        },
        schema={"place": pl.String, "servers_share": pl.Float64, "wait_mean_min": pl.Float64},
    )
    return fit, predict_waits(subject.periods, fit.queue, seed=seed), response


def _describe(subject: Subject, fit: Fit, scores: pl.DataFrame) -> dict[str, Any]:
    days, cautions, most = np.unique(fit.periods.days), list(subject.cautions), subject.periods.servers.max()
    if subject.facility.fast_track_servers:
        cautions.append("The log is taken to be of its regular queue. Leave out any fast track's figures.")
    if most >= subject.facility.servers + subject.facility.fast_track_servers + 1:
        cautions.append(
            f"The log has up to {most:g} open, and the terminal file only {subject.facility.servers}. "
            "Correct its number."
        )
    first, last = (
        str(dt.date(1970, 1, 1) + dt.timedelta(int(days[end]))) if len(days) else None for end in (0, -1)
    )
    own = scores.filter(place=subject.name).drop("place")
    return {
        "process": subject.process.name,
        "facility": subject.facility.name,
        "days": len(days),
        "first_day": first,
        "last_day": last,
        "service_s": fit.queue.service_s,
        "fitted": fit.queue.fitted.model_dump(mode="json", exclude={"place", "process"}),
        "has_classes": subject.has_classes,
        "told": sorted(fit.told),
        "servers_propped": bool(fit.servers_propped),
        "scores": {row.pop("method"): row for row in own.to_dicts()},
        "cautions": cautions,
    }


def _assumptions(log: QueueLog, subjects: list[Subject]) -> dict[str, list[str]]:
    arrivals, noun = subjects[0].prior.arrivals, log.server_noun
    coming = {
        True: f"Flights land at random in their period. People get off from {arrivals.first_off_min:g} "
        f"minutes later, {arrivals.off_per_min:g} a minute, and go straight to the queue.",
        False: "People join the queue at random in their period, in bunches if they come off aircraft.",
    }
    return {
        "The log": [f"{quoted(Path(log.name).name)} has {counted(log.rows.height, 'row')}.", log.note],
        "The queue": [
            *(coming[each] for each in sorted({each.periods.by_flight for each in subjects})),
            f"All classes share one queue, first come, first served. Where the log has no row, the last "
            f"{noun}s stay open.",
            f"Staff are added when it is busy, so a log understates what they do. So half "
            f"the {noun}s must give at least {LEAST_HALVED:g} times the wait.",
        ],
        "The fit": [
            f"It uses the last {MOST_DAYS} days with waits at most, and a day counts half as much as one "
            f"{HALF_LIFE_DAYS} days later.",
            f"Each held-out week is predicted from its passengers and {noun}s, by a fit to the "
            f"{LEARN_DAYS} days before it at most. Errors are weighted by passengers.",
            "The waits in waits.csv are those of the final fit, which has seen the measured ones.",
        ],
    }

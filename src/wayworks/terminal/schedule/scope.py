"""Which legs are this airport's, and this terminal's."""

import polars as pl

from wayworks.common.errors import Choice, InputError, listed, quoted
from wayworks.terminal.schedule.airports import as_iata
from wayworks.terminal.schedule.legs import CARGO, NO_SEATS, NO_TERMINAL, OTHER_AIRPORT, OTHER_TERMINAL
from wayworks.terminal.schedule.seats import fill_seats

KEPT = pl.col("left_out").is_null()


def with_ends(legs: pl.DataFrame, *, arriving: bool) -> pl.DataFrame:
    """`near` is the airport at which each leg is timed, and `far` its other one."""
    near, far = ("destination", "origin") if arriving else ("origin", "destination")
    return legs.with_columns(near=as_iata(legs[near]), far=pl.col(far))


def find_airport(legs: pl.DataFrame, names: str, verb: str = "leave from") -> str | None:
    """The one that all legs are timed at, or else the one that is at an end of each."""
    flown = legs.filter(KEPT).drop_nulls("near")
    found = _commonest(flown["near"])
    if len(found) < 2:
        return next(iter(found), None)
    far = as_iata(flown["far"])
    hubs = [
        each
        for each in {flown["near"][0], far[0]}
        if each and ((flown["near"] == each) | far.eq_missing(each)).all()
    ]
    if len(hubs) == 1:
        return hubs[0]
    choice = Choice("airport", tuple(found), example=found[0])
    raise InputError(
        f"flights {verb} {listed(found)}.", place=names, remedy="Choose yours.", choices=[choice]
    )


def no_flights(legs: pl.DataFrame, airport: str | None, terminal: str | None, names: str) -> InputError:
    """Why nothing is left of these legs."""
    elsewhere = _commonest(legs.filter(pl.col("left_out") == OTHER_AIRPORT)["near"])
    if terminal and legs["left_out"].is_in([OTHER_TERMINAL, NO_TERMINAL]).any():
        if found := sorted(_commonest(legs.filter(pl.col("left_out") == OTHER_TERMINAL)["terminal"])):
            choice = Choice("terminal_code", tuple(found), example=found[0])
            problem, remedy = f"no flight uses terminal {quoted(terminal)}.", f"Choose among {listed(found)}."
        else:
            choice = Choice("column", column="terminal")
            problem, remedy = "no flight has a terminal.", "Choose none, or name their column."
        return InputError(problem, place=names, remedy=remedy, choices=[choice])
    if elsewhere and airport not in legs["near"]:
        choice = Choice("airport", tuple(elsewhere), example=elsewhere[0])
        remedy = f"Choose among {listed(elsewhere)}."
        return InputError(
            f"no flight leaves from {quoted(airport)}.", place=names, remedy=remedy, choices=[choice]
        )
    problem = "no row is a passenger departure or arrival."
    return InputError(problem, place=names, remedy="Check that this is the right file.")


def in_scope(legs: pl.DataFrame, airport: str | None, terminal: str | None) -> pl.DataFrame:
    """With seats for all, and with the reason for each leg that does not count here."""
    here = pl.lit(airport, pl.String)
    elsewhere = (pl.col("near") != here).fill_null(KEPT & (pl.col("far") == here))
    freighter = pl.col("seats_from") == "the aircraft type"
    empty = pl.when(freighter).then(pl.lit(CARGO)).otherwise(pl.lit(NO_SEATS))
    reason = pl.coalesce(
        pl.when(elsewhere).then(pl.lit(OTHER_AIRPORT)), "left_out", pl.when(pl.col("seats") == 0).then(empty)
    )
    legs = fill_seats(legs.with_columns(left_out=reason))
    if terminal is None:
        return legs
    # A flight with no terminal is in its airline's, if that has only one.
    known = pl.col("terminal").filter(KEPT).drop_nulls()
    usual = pl.when(known.n_unique() == 1).then(known.first()).over("carrier")
    legs = legs.with_columns(
        pl.col("terminal").fill_null(pl.when(pl.col("carrier").is_not_null()).then(usual))
    )
    other = pl.when(pl.col("terminal").is_null()).then(pl.lit(NO_TERMINAL))
    other = other.when(pl.col("terminal") != terminal).then(pl.lit(OTHER_TERMINAL))
    return legs.with_columns(pl.col("left_out").fill_null(other))


def _commonest(names: pl.Series) -> list[str]:
    return [
        name
        for name, _ in sorted(names.drop_nulls().value_counts().rows(), key=lambda row: (-row[1], row[0]))
    ]

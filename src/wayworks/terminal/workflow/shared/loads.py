"""Passengers against seats: far too many are refused, and somewhat too many are remarked on."""

import polars as pl

from wayworks.common.errors import InputError, counted
from wayworks.terminal.workflow.shared.study import Study, flight_name, flight_time, moves_on

_STATED = pl.col("seats_from").is_in(["the seats column", "the cabin layout"])
_MOST = pl.col("seats") * pl.when(_STATED).then(1.5).otherwise(2.5)  # one type's cabins differ widely
_FULL = 1.1  # infants need no seat
_MANY_UNLISTED = 0.1


def check_loads(flights: pl.DataFrame) -> None:
    """Refuse a passengers column that no aircraft of that size could carry."""
    overfull = flights.filter(pl.col("passengers") > _MOST)
    if overfull.height:
        first = overfull.row(0, named=True)
        others = f", and {counted(overfull.height - 1, 'other flight')} far too many" * (overfull.height > 1)
        raise InputError(
            f"The schedule: {flight_name(first)} on {flight_time(first):%Y-%m-%d} has "
            f"{first['passengers']:,.0f} passengers for {counted(first['seats'], 'seat')}{others}. "
            "Check that the passengers are for one flight, and check the seats."
        )


def check_daily_passengers(flights: pl.DataFrame, daily: float, days: int) -> None:
    """Refuse far more than the forecast days' `flights` could carry, once they are scaled to it."""
    passengers, most, seats = flights.select(
        pl.sum("originating"), most=_MOST.sum(), seats=pl.sum("seats")
    ).row(0)
    if passengers > most:
        raise InputError(
            f"--daily-passengers {daily:,.0f} is far more than the schedule's {seats / days:,.0f} seats "
            "a day. Give one day's departing passengers, and check that the schedule has every flight."
        )


def describe_overloads(study: Study) -> list[str]:
    """More passengers than seats, as given or as counted."""
    flights = study.departing
    if study.fitted:
        stand_ins = moves_on(study.flights, study.dates).filter(~pl.col("listed"), pl.col("growth") > 0)
        unlisted = float(stand_ins["originating"].sum())
        if unlisted <= _MANY_UNLISTED * (unlisted + float(flights["originating"].sum())):
            return []
        return [
            f"By the counts, {counted(unlisted, 'passenger')} fit on no flight that their checkpoint "
            "leads to. They are screened all the same. Check that the schedule has every flight, and the "
            "gates of each airline."
        ]
    if study.options.daily_passengers:
        per_seat = flights.select(pl.sum("originating") / pl.sum("seats")).item()
        text = f"--daily-passengers puts {per_seat:.2f} on each seat. Check that no flights are missing."
        return [text] if per_seat > 1 else []
    overfull = flights.filter(_STATED, pl.col("passengers") > _FULL * pl.col("seats"))
    if overfull.is_empty():
        return []
    first = overfull.row(0, named=True)
    return [
        f"There are more passengers than seats on {counted(overfull.height, 'flight')}: {flight_name(first)} "
        f"has {first['passengers']:,.0f} for {first['seats']:,}. The passengers are used as given."
    ]

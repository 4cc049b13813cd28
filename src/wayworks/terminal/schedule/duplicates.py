"""One aircraft is one flight, however many rows it has. Rows with no flight number never merge."""

import polars as pl

from wayworks.terminal.schedule.airlines import codeshare_group
from wayworks.terminal.schedule.legs import CODESHARE, REPEAT

_KEPT = pl.col("left_out").is_null()
_NUMBERED = _KEPT & pl.col("flight").is_not_null()
_DIFFERENCES = (
    "gate",
    "stand",
    "registration",
    "terminal",
    "far_time",
    "actual",
    "passengers",
    "stated_seats",
)
_PLACES = ("gate", "stand", "registration")
# What two rows share, what may still tell them apart, and whether they must be of two airlines.
_SIGNS_OF_ONE_AIRCRAFT = (
    *((("far", place), ("registration",), False) for place in _PLACES),
    *(((place,), ("far", "aircraft", *_DIFFERENCES), True) for place in _PLACES),
    (("far", "aircraft"), ("group", *_DIFFERENCES), True),
)


def find_duplicates(legs: pl.DataFrame, times: pl.DataFrame) -> pl.DataFrame:
    """The `leg`, `time` and `reason` of each duplicate among the `times` at which legs are flown.

    The same legs meet at the same minute day after day, so each such set is judged once.
    """
    kept = legs.select(_KEPT & pl.lit(legs["flight"].is_not_null().any())).to_series()
    times = times.filter(kept.gather(times["leg"])).filter(pl.col("time").is_duplicated())
    if times.is_empty():
        return times.with_columns(reason=pl.lit(None, pl.String))
    times = times.with_columns(meeting=pl.col("leg").hash().sum().over("time"))
    firsts = times.filter(pl.col("time") == pl.col("time").first().over("meeting")).sort("leg")
    marked = _marked(legs[firsts["leg"]].hstack(firsts)).filter(~_KEPT)
    return times.join(marked.select("meeting", "leg", reason="left_out"), on=("meeting", "leg")).drop(
        "meeting"
    )


def _marked(rows: pl.DataFrame) -> pl.DataFrame:
    """Leave out repeats, where the last one counts, and then codeshares. `far` is the other airport."""
    rows = _without(rows, ~pl.struct("carrier", "flight", "time").is_last_distinct(), REPEAT)
    groups = {key: group for key in rows["carrier"].drop_nulls().unique() if (group := codeshare_group(key))}
    rows = rows.with_columns(
        group=pl.col("carrier").replace_strict(groups, default=None, return_dtype=pl.String),
        stated_seats=pl.when(pl.col("seats_from").is_in(["the seats column", "the cabin layout"])).then(
            "seats"
        ),
    )
    # The row that stands for an aircraft is its operator's, which most often has the lowest number.
    number = pl.col("flight").str.extract(r"(\d{1,5})").cast(pl.Int32, strict=False)
    rows = rows.sort("marketed", number, "carrier", nulls_last=True, maintain_order=True)
    if rows["marketed"].any() or rows["also_sold_as"].is_not_null().any():
        rows = _without_marked(rows)
    given = {column.name for column in rows if column.null_count() < len(column)}
    for shared, differences, of_others in _SIGNS_OF_ONE_AIRCRAFT:
        if given.issuperset(shared):
            known = tuple(name for name in differences if name in given)
            rows = _without(rows, _is_twin(shared, known, of_others=of_others))
    return rows


def _without_marked(rows: pl.DataFrame) -> pl.DataFrame:
    """A marked codeshare goes only if its operator's own row, or another copy, stands for it."""
    name = pl.concat_str("carrier", "flight", separator=" ")
    sold = (
        rows.filter(_KEPT).select("time", own=name, name=pl.col("also_sold_as").str.split(",")).drop_nulls()
    )
    sold = sold.explode("name").filter(pl.col("own") != pl.col("name"))
    sold = sold.join(
        sold.select("time", own="name"), on=("time", "own"), how="anti"
    )  # not if each lists the other
    rows = _without(rows, _is_among(sold, time=pl.col("time"), name=name))

    marketed, operator = pl.col("marketed"), pl.col("operator")
    by_another = operator.is_not_null() & operator.ne_missing(pl.col("carrier"))
    slot = {"time": pl.col("time"), "far": pl.col("far").fill_null("")}
    own = rows.filter(_KEPT & ~marketed).select("carrier", **slot)
    covered = _is_among(own, carrier=operator, **slot) | (~by_another & _is_among(own, **slot))
    rows = _without(rows, marketed & covered)
    copy = _is_twin(("flown_by",), ("far", "gate", "registration", "aircraft", "far_time"))
    rows = rows.with_columns(flown_by=pl.when(by_another).then(operator).when(marketed).then(pl.lit("")))
    return _without(rows, marketed & copy)


def _is_among(table: pl.DataFrame, **keys: pl.Expr) -> pl.Expr:
    def joined(parts: list[pl.Expr]) -> pl.Expr:
        return pl.concat_str([part.cast(pl.String) for part in parts], separator="|")

    return joined([*keys.values()]).is_in(table.select(joined([*map(pl.col, keys)])).to_series().implode())


def _is_twin(shared: tuple[str, ...], differences: tuple[str, ...], *, of_others: bool = False) -> pl.Expr:
    """Whether an earlier row has the same time and `shared` fields, and differs in none of the others.

    An empty field differs from nothing. With `of_others`, an airline's second number is a second aircraft.
    """
    group = [_KEPT.alias("kept"), *map(pl.col, ("time", "cancelled", *shared))]
    group += [
        pl.col(name).fill_null(pl.col(name).drop_nulls().first().over(group))
        for name in differences
        if name not in shared
    ]
    if of_others:
        group.append(pl.int_range(pl.len()).over(*group, "carrier").alias("turn"))
    return ~pl.struct(group).is_first_distinct() & pl.all_horizontal(pl.col(*shared).is_not_null())


def _without(rows: pl.DataFrame, duplicate: pl.Expr, reason: str = CODESHARE) -> pl.DataFrame:
    return rows.with_columns(
        left_out=pl.when(_NUMBERED & duplicate).then(pl.lit(reason)).otherwise("left_out")
    )

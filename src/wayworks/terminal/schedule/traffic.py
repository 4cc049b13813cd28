"""Which rows of a table are passenger departures, and which are cancelled or codeshares."""

import re

import polars as pl

from wayworks.common.tables import Table, read_flags
from wayworks.common.tables.headers import squashed
from wayworks.terminal.schedule.aircraft import typical_seats
from wayworks.terminal.schedule.columns import TIMES
from wayworks.terminal.schedule.legs import ARRIVAL, CARGO, POSITIONING, SERVICES_LEFT_OUT

_ARRIVES = re.compile(r"a|i|in|arr|arrivals?|arriving|arrivee|inbound|ankunft|llegada")
_DEPARTS = re.compile(r"d|o|out|dep|departures?|departing|depart|outbound|abflug|salida")
_CANCELLED = r"(?i)cancel|annul|storn|gestrichen|取消|\b(?:canx|canc|cncl|cnld?|cnx|cxld?|cxx)\b"
_IS_CODESHARE = r"(?i)^(?:y|yes|true|x|\*|1(?:\.0+)?|(?:is)?code ?shared?|marketing|marketed|duplicate)\.?$"


def with_type_column(table: Table) -> Table:
    """A column headed `Type` may hold directions, aircraft or services, or say domestic or international."""
    words = {squashed(text) for text in table["type"].drop_nulls().unique()}
    if words <= {"d", "i", "s", "n", "e", "t"}:  # domestic, international, Schengen and so on
        return table
    if words <= {"p", "c", "f"} and "p" in words:  # passenger, cargo and freight, and not IATA's letters
        return table.renamed("type", "cargo", table["type"].str.contains("(?i)[cf]").cast(pl.String))
    if all(_ARRIVES.fullmatch(word) or _DEPARTS.fullmatch(word) for word in words):
        role = "direction"
    else:
        role = "aircraft" if any(map(typical_seats, table["type"].drop_nulls().unique())) else "service"
    return table.renamed("type", role)


def read_traffic(table: Table) -> dict[str, pl.Series]:
    """`left_out`, `cancelled` and `marketed` for each row."""
    reasons = pl.DataFrame(
        {
            "arrives": table.convert("direction", _arrives, pl.Boolean).fill_null(_only_arrives(table)),
            "cargo": read_flags(table, "cargo", yes="cargo|freight|freighter")
            if _is_flag(table["cargo"])
            else False,
            "service": table.convert("service", _service_left_out, pl.String),
        }
    )
    left_out = pl.when("arrives").then(pl.lit(ARRIVAL)).when("cargo").then(pl.lit(CARGO)).otherwise("service")
    called_off = table["status"].str.contains(_CANCELLED).fill_null(False)
    return {
        "left_out": reasons.select(left_out).to_series(),
        "cancelled": read_flags(table, "cancelled", yes="cancell?ed") | called_off,
        "marketed": table["codeshare"].str.contains(_IS_CODESHARE).fill_null(False),
    }


def _only_arrives(table: Table) -> pl.Series:
    """Rows with only an arrival time, in a file that mixes the two. Elsewhere a missing time is a fault."""
    times = pl.DataFrame([table[column] for column in TIMES])
    departs = times.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    arrives = table["arrival"].is_not_null()
    mixed = "arriving_flight" in table or (departs & ~arrives).any()
    return arrives & ~departs & mixed


def _is_flag(cargo: pl.Series) -> bool:
    """A cargo column may instead give the weight in each passenger flight's hold."""
    return not cargo.str.contains(r"[2-9]|1\d|1[.,]\d*[1-9]").any()


def _arrives(text: str) -> bool:
    word = squashed(text)
    if not _ARRIVES.fullmatch(word) and not _DEPARTS.fullmatch(word):
        raise ValueError(
            "is neither an arrival nor a departure. Write A or D, or ignore it with --column direction="
        )
    return _ARRIVES.fullmatch(word) is not None


def _service_left_out(text: str) -> str | None:
    word = squashed(text)
    if re.search("passenger|pax", word) and not word.startswith("non"):
        return None
    if re.search("cargo|freight|mail|fracht|fret", word):
        return CARGO
    if re.search("position|ferry|training|test|technical|nonrev|nonpa", word):
        return POSITIONING
    return SERVICES_LEFT_OUT.get(word.upper())

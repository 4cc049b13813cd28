"""Which rows of a table are passenger flights, and which are cancelled, codeshares or international."""

import re

import polars as pl

from wayworks.common.tables import Table, read_flags
from wayworks.common.tables.headers import squashed
from wayworks.terminal.schedule.airlines import carries_only_cargo
from wayworks.terminal.schedule.legs import CARGO, POSITIONING, SERVICES_LEFT_OUT

ARRIVES = re.compile(r"a|i|in|arr|arrivals?|arriving|arrivees?|inbound|ankunft|llegadas?|chegadas?|进港")
DEPARTS = re.compile(r"d|o|out|dep|departures?|departing|departs?|outbound|abflug|salidas?|partidas?|出港")
SERVICE_WORDS = "passengers?|(?:all.?)?cargo|freight(?:er)?|positioning|ferry|military|general aviation"
STATUS_WORDS = "cancel|departed|landed|arrived|on time|delayed|scheduled|boarding|gate closed"

_CANCELLED = r"(?i)cancel|annul|storn|gestrichen|取消|\b(?:canx|canc|cncl|cnld?|cnx|cxld?|cxx)\b"
_IS_CODESHARE = r"(?i)^(?:y|yes|true|x|\*|1(?:\.0+)?|(?:is)?code ?shared?|marketing|marketed|duplicate)\.?$"
_NO_PASSENGERS = (
    "position|ferry|training|test|technical|nonrev|nonpa|"
    "^(?:ga|genav|mil)$|milit|generalav|businessav|private"
)


def read_traffic(table: Table) -> dict[str, pl.Series]:
    """`left_out`, `cancelled`, `marketed` and `international` for each row."""
    flagged = read_flags(table, "cargo", yes="cargo|freight|freighter") if _is_flag(table["cargo"]) else False
    service = table.convert("service", _service_left_out, pl.String)
    called_off = table["status"].str.contains(_CANCELLED).fill_null(False)
    return {
        "left_out": pl.select(pl.when(flagged).then(pl.lit(CARGO)).otherwise(service)).to_series(),
        "cancelled": read_flags(table, "cancelled", yes="c|cancell?ed") | called_off,
        "marketed": table["codeshare"].str.contains(_IS_CODESHARE).fill_null(False),
        "international": _international(table),
    }


def of_cargo_airlines(table: Table, carriers: pl.Series) -> pl.Series:
    """The rows of all-cargo airlines. One that gives seats or passengers is a charter, and no such row."""
    names = [carriers, table["carrier"]]
    cargo = [name for each in names for name in each.drop_nulls().unique() if carries_only_cargo(name)]
    found = (names[0].is_in(cargo) | names[1].is_in(cargo)).fill_null(False)
    for column in ("seats", "cabin", "passengers") if cargo else ():
        found &= ~table[column].str.contains("[1-9]").fill_null(False)
    return found


def _international(table: Table) -> pl.Series:
    """Null for words such as `Schengen`, which do not say."""
    header = squashed(table.headers.get("international", ""))
    yes = "int" in header if ("int" in header) != ("dom" in header) else None

    def parse(text: str) -> bool | None:
        word = squashed(text)
        if re.fullmatch("i|d|int.*|dom.*", word):
            return word.startswith("i")
        if yes is not None and re.fullmatch("y|yes|true|10?|n|no|false|00?", word):
            return (word[0] in "yt1") == yes
        return None

    return table.convert("international", parse, pl.Boolean)


def _is_flag(cargo: pl.Series) -> bool:
    """A cargo column may instead give the weight in each passenger flight's hold."""
    return not cargo.str.contains(r"[2-9]|1\d|1[.,]\d*[1-9]").any()


def _service_left_out(text: str) -> str | None:
    word = squashed(text)
    if re.search("passenger|pax", word) and not word.startswith("non"):
        return None
    if re.search("carg[oa]|freight|mail|fracht|fret", word):
        return CARGO
    return POSITIONING if re.search(_NO_PASSENGERS, word) else SERVICES_LEFT_OUT.get(word.upper())

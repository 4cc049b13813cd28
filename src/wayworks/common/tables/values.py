"""Numbers and yes-or-no cells, in any country's spelling."""

import re
from functools import partial

import polars as pl

from wayworks.common.tables.table import Table

NOTHING = re.compile(r"-+|\?|n/?a|#n/a|nan|nat|null|none|unknown|tb[acd]", re.IGNORECASE)

UNCLEAR_MARK = "has a mark that could be for decimals or for thousands. Write it without a thousands mark."

_THOUSANDS = r"^\s*[-+\u2212]?[1-9]\d{0,2}[.,]\d{3}\s*$"
_YES = {"y", "yes", "true", "t", "x", "1", "ja", "oui", "si", "wahr", "vrai"}
_NO = {"n", "no", "false", "f", "0", "nein", "nee", "non", "falsch", "faux"}
_PLAIN = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,3})?")
_DECIMAL_MARK = r"^(?:0|\d{4,})([.,])\d+$|([.,])(?:\d\d?|\d{4,})$"
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([ ,.'\u2019])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


def read_numbers(
    table: Table, column: str, *, most: float, whole: bool = False, units: str = ""
) -> pl.Series:
    """Numbers from 0 to `most`. `units` is a pattern for the words that may follow one."""
    decimal = "".join(
        set().union(
            *(table[column].str.extract(_DECIMAL_MARK, group).drop_nulls().unique() for group in (1, 2))
        )
    )
    parse = partial(
        parse_number, most=most, whole=whole, units=units, decimal=decimal if len(decimal) == 1 else ""
    )
    return table.convert(column, parse, pl.Float64)


def parse_number(
    text: str, *, most: float, whole: bool = False, units: str = "", decimal: str = ""
) -> float | None:
    """The one reading that the column allows: `1.250` seats can only be 1250, and `180.000` only 180.

    `decimal` is the mark that other cells show to be the decimal one.
    """
    if NOTHING.fullmatch(text):
        return None
    digits = re.sub(rf" ?(?:{units})$", "", text.lower())
    readings = set()
    if _PLAIN.fullmatch(digits) and not (decimal and {".": ",", ",": "."}[decimal] in digits):
        readings.add(float(digits.replace(",", ".")))
    if (grouped := _GROUPED.fullmatch(digits)) and grouped[2] != decimal:
        readings.add(float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"))
    fitting = sorted(each for each in readings if 0 <= each <= most and (each.is_integer() or not whole))
    if len(fitting) > 1:
        raise ValueError(f"could be {fitting[0]:g} or {fitting[1]:g}. Write it without a thousands mark.")
    if not fitting:
        raise ValueError(
            f"is not a {'whole ' * whole}number from 0 to {most:,.0f}. Correct it, or leave it empty."
        )
    return fitting[0]


def read_measures(table: Table, column: str, *, units: str = "", large: bool = False) -> pl.Series:
    """Numbers of either sign and any size, or null. `units` is a pattern for words that may follow one."""
    texts = table[column].str.replace(rf"(?i)(\d) ?(?:{units})$", "${1}")
    numbers, unclear = parse_measures(texts, large=large)
    table.refuse(column, unclear, UNCLEAR_MARK)
    empty = texts.is_null() | texts.str.contains(f"(?i)^(?:{NOTHING.pattern})$")
    table.refuse(column, numbers.is_null() & ~empty, "is not a number. Correct it.")
    return numbers.alias(column)


def parse_measures(texts: pl.Series, *, large: bool = False) -> tuple[pl.Series, pl.Series]:
    """The finite numbers among texts, under the one decimal mark that they show, and those that stay unclear.

    A point is decimal unless a comma is shown to be, or `1.250` stands beside the likes of `980`.
    Among numbers known to be `large`, `1,250` is thousands and `1.250` is always unclear.
    """
    decimal = _shown_decimal(texts.gather_every(len(texts) // 2000 + 1)) or _shown_decimal(texts)
    unclear = pl.repeat(False, len(texts), eager=True)
    if decimal is None:
        doubt = texts.str.contains(",", literal=True) | texts.str.contains(r"^[-+]?\d{3}$").any()
        doubt = texts.str.contains(".", literal=True) if large else doubt
        unclear = (texts.str.contains(_THOUSANDS) & doubt).fill_null(False)
    if decimal == ",":
        numbers = texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        odd = (numbers.is_null() | texts.str.contains(".", literal=True)).arg_true()
    else:
        numbers = texts.cast(pl.Float64, strict=False)
        odd = numbers.is_null().arg_true()
    if len(odd):
        numbers = numbers.scatter(odd, _ungrouped(texts.gather(odd), decimal or "."))
    return numbers.set(~numbers.is_finite().fill_null(False), None), unclear


def _shown_decimal(texts: pl.Series) -> str | None:
    """The decimal mark of most of the numbers that can be read in only one way."""
    marked = texts.filter(texts.str.contains_any([".", ","])).str.strip_chars()
    clear = marked.filter(~marked.str.contains(rf"{_THOUSANDS}|\..*\.|,.*,"))
    marks = clear.str.extract(r"^[-+\u2212\d\s.,'\u2019]*?([.,])\d+(?:[eE][-+]?\d+)?$").drop_nulls()
    return marks.mode().sort().last() if len(marks) else None  # pyright: ignore[reportReturnType]


def _ungrouped(texts: pl.Series, decimal: str) -> pl.Series:
    """Numbers with spaces around them, typographic signs or thousands marks."""
    texts = texts.str.normalize("NFKC").str.replace_all("[\u2010-\u2015\u2212]", "-").str.strip_chars()
    group = rf"[ '\u2019{'.' if decimal == ',' else ','}]"
    grouped = texts.str.contains(rf"^[-+]?[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?:[{decimal}]\d*)?$")
    plain = texts.str.replace_all(group, "").zip_with(grouped.fill_null(False), texts)
    return plain.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def without_number_format(text: str) -> str:
    """A code that a spreadsheet took for a number, as its digits: `945.0`, `9.45E+02` and `1,736`."""
    if re.fullmatch(r"\d+[.,]0+|\d(?:[.,]\d+)?[eE]\+0?\d|\d[.,]\d+[eE]\d", text):
        number = float(text.replace(",", "."))
        return str(int(number)) if number.is_integer() else text
    return re.sub(r"\D", "", text) if re.fullmatch(r"\d[ ,.]\d{3}", text) else text


def read_flags(table: Table, column: str, *, yes: str = "") -> pl.Series:
    """True or false for each row; empty is false. `yes` is a pattern for the column's own word for true."""
    return table.convert(column, partial(_parse_flag, yes=yes), pl.Boolean).fill_null(False)


def _parse_flag(text: str, *, yes: str) -> bool:
    word = without_number_format(text.lower().rstrip("."))
    if word in _NO or NOTHING.fullmatch(word):
        return False
    if word in _YES or re.fullmatch(yes, word):
        return True
    raise ValueError("is neither yes nor no. Write yes, no, 1 or 0.")

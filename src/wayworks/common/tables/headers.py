"""Knowing a column by its header, whatever the case, spacing, accents or unit, and by its values."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Self

_FORMAT_HINT = re.compile(r"\b(?:[dmy]{1,4}[-/. ]?){2}[dmy]{2,4}\b|\bhh?[:.]?mm(?::?ss)?\b|\b24 ?h\b")
_BRACKETS = re.compile(r"\(.*?\)|\[.*?\]")
_LONGEST_HEADER = 80
_GROUP_NUMBERS = count()  # so that patterns can be joined

Kind = Callable[[Sequence[str]], bool]  # whether a sample of a column's cells is of some kind
# Some distinct cells at a position. If the top has none, it looks further if told to, and else gives None.
Sampler = Callable[[int, bool], Sequence[str] | None]


class Hint(str):
    """A pattern so loose that it counts only where the values bear it out. It may ask more of them."""

    holds: Kind | None

    def __new__(cls, pattern: str, holds: Kind | None = None) -> Self:
        hint = super().__new__(cls, pattern)
        hint.holds = holds
        return hint


@dataclass(frozen=True)
class Column:
    """A column that a part can use.

    Each pattern must match a whole header, in lower case and with only its letters and digits left.
    The best pattern comes first. A header serves the first column that wants it and `holds` its values.
    """

    name: str
    patterns: tuple[str, ...]
    holds: Kind | None = None
    shown_by: Kind | None = None  # values that can mean nothing else, under any header


def any_order(*needed: str, also: str) -> str:
    """A pattern for headers made of one word from each `needed` group, and any from `also`."""
    groups = {f"w{next(_GROUP_NUMBERS)}": words for words in needed}
    words = "|".join([*(f"(?P<{name}>{words})" for name, words in groups.items()), also])
    return f"(?:{words}){{1,7}}" + "".join(f"(?({name})|(?!))" for name in groups)  # each group was seen


def folded(text: str) -> str:
    """Lower case, without accents or full-width forms."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def squashed(text: str) -> str:
    """Only the folded letters and digits."""
    return re.sub(r"[\W_]", "", folded(text))


def match_headers(
    cells: Sequence[str], columns: Sequence[Column], chosen: Mapping[str, str], sample: Sampler | None = None
) -> dict[str, list[int]]:
    """For each column that a row holds, the positions that fit it best: more than one is a tie."""
    free = {i: cell for i, cell in enumerate(cells) if cell.strip()}
    found = {}
    for name, header in chosen.items():
        exact = [i for i, cell in free.items() if cell.strip() == header]
        close = [i for i, cell in free.items() if squashed(cell) == squashed(header)]
        if header and (positions := exact or close):
            found[name] = positions
            del free[positions[0]]
    spellings = {i: _spelling(cell, columns) for i, cell in free.items() if _may_be_header(cell)}
    # The second round takes a plain header whatever is below it, so that a faulty cell gets reported.
    for values in (sample, None) if sample else (None,):
        for column in columns:
            if not spellings or column.name in chosen or column.name in found:
                continue
            for pattern in column.patterns:
                positions = [i for i, spelling in spellings.items() if _compiled(pattern).fullmatch(spelling)]
                if isinstance(pattern, Hint):
                    is_open = values or not sample
                    positions = [i for i in positions if is_open and not _is_known(spellings[i], columns)]
                if values:
                    positions = _borne_out(positions, pattern, column, values)
                if positions:
                    found[column.name] = positions
                    spellings = {i: spelling for i, spelling in spellings.items() if i not in positions}
                    break
    return found


def _borne_out(positions: list[int], pattern: str, column: Column, sample: Sampler) -> list[int]:
    """A plain header with no rival is not worth a search down the file for its first value."""
    is_hint = isinstance(pattern, Hint)
    holds = (pattern.holds if is_hint else None) or column.holds
    if holds is None:
        return positions
    samples = {i: sample(i, is_hint or len(positions) > 1) for i in positions}
    return [i for i, cells in samples.items() if cells is None or holds(cells)]


_compiled = cache(re.compile)  # there are more patterns than `re` itself keeps


def _is_known(spelling: str, columns: Sequence[Column], *, hints: bool = False) -> bool:
    patterns = (pattern for column in columns for pattern in column.patterns)
    return any(
        _compiled(each).fullmatch(spelling) for each in patterns if hints or not isinstance(each, Hint)
    )


def _may_be_header(cell: str) -> bool:
    """This spares trying every pattern on the data."""
    return len(cell) <= _LONGEST_HEADER and not re.search(r"\d{3}|\d:\d", _BRACKETS.sub("", cell))


def _spelling(header: str, columns: Sequence[Column]) -> str:
    """The header with its bracketed part if a column knows it so, as in `STD (UTC)`, and else without."""
    words = _FORMAT_HINT.sub("", folded(header)).replace("#", "no")
    whole, bare = squashed(words), squashed(_BRACKETS.sub("", words))
    return whole if whole == bare or _is_known(whole, columns, hints="utc" in whole) else bare

"""A table's known columns as tidy text, with what an error needs to point at a cell."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn, Self

import polars as pl

from wayworks.common.errors import Choice, InputError, counted, listed, quoted

ROW = "row"


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the user says about a file where it cannot speak for itself."""

    columns: Mapping[str, str] = field(default_factory=dict)  # our name -> their header; "" ignores it
    unmet: set[str] | None = None  # where `columns` serve several tables: those that none has had yet
    date_order: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    usual_sheet: str | None = None  # taken without asking, if the workbook has it
    sheet_option: str = "--sheet"  # what errors tell the user to add


@dataclass(frozen=True, kw_only=True)
class Table:
    """The data rows of one file."""

    name: str
    cells: pl.DataFrame  # `row` as the user counts it, then a text column for each one found; empty is null
    headers: Mapping[str, str]  # our name -> the header as written
    samples: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the other headers, with some cells
    notes: tuple[tuple[int, str], ...] = ()  # titles, footers and the like, with their rows
    units: Mapping[str, str] = field(default_factory=dict)  # from a row between header and data
    empty_rows: int = 0
    date_order: str | None = None
    ties: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # name -> rivals in `cells` -> header
    merged: Mapping[str, Sequence[int]] = field(default_factory=dict)  # name -> rows filled from a cell above
    cautions: tuple[str, ...] = ()  # sentences on rows that a user might expect to be read otherwise

    def __contains__(self, column: str) -> bool:
        """Whether the column is there and holds anything."""
        return column in self.headers and self.cells[column].null_count() < len(self)

    def __len__(self) -> int:
        return self.cells.height

    def __getitem__(self, column: str) -> pl.Series:
        """A column's text, all null if the file lacks it."""
        if column in self.headers:
            return self.cells[column]
        return pl.repeat(None, len(self), dtype=pl.String, eager=True).alias(column)

    @property
    def unused(self) -> dict[str, str]:
        """The other headers, each with its first value."""
        return {header: next(iter(cells), "") for header, cells in self.samples.items()}

    def filled_down(self, *columns: str) -> Self:
        """A report may write a date only where it changes. A few empty cells are slips, and stay empty."""
        sparse = [name for name in columns if name in self and 2 * self[name].null_count() >= len(self)]
        return replace(self, cells=self.cells.with_columns(pl.col(name).forward_fill() for name in sparse))

    def renamed(self, column: str, role: str, texts: pl.Series | None = None) -> Self:
        """Give a column, or texts made from it, the role that its values reveal, unless another has it."""
        if role in self:
            return self
        cells = self.cells.with_columns((self[column] if texts is None else texts).alias(role))
        headers = {
            role if name == column else name: text for name, text in self.headers.items() if name != role
        }
        return replace(self, cells=cells, headers=headers)

    def require(self, column: str) -> None:
        """Refuse a table that has no such header."""
        if column not in self.headers:
            raise InputError(
                f"{self.name} has no {column} column.",
                remedy="Add one, or name yours.",
                choices=[Choice("column", tuple(self.unused), column, tuple(self.unused.values()))],
            )

    def heading(self, column: str) -> str:
        """The header, with any unit that is written under it in brackets."""
        unit = self.units.get(column, "").strip("()[] -")
        return f"{self.headers[column]} ({unit})" if unit else self.headers[column]

    def without(self, column: str) -> Self:
        """As if the file lacked the column."""
        return replace(self, headers={name: text for name, text in self.headers.items() if name != column})

    def where(self, kept: pl.Series) -> Self:
        """Only some of the rows."""
        return replace(self, cells=self.cells.filter(kept))

    def with_texts(self, column: str, texts: pl.Series) -> Self:
        """With a column's cells rewritten."""
        return replace(self, cells=self.cells.with_columns(texts.alias(column)))

    def convert(
        self, column: str, parse: Callable[[str], Any], dtype: Any, *, part: pl.Series | None = None
    ) -> pl.Series:
        """Parse each distinct text of a column, or of a part of it, once.

        `parse` refuses a text with a `ValueError` that ends the sentence `"text" ...`.
        """
        texts = self[column] if part is None else part
        if texts.null_count() == len(texts):
            return pl.Series(column, dtype=dtype).clear(len(texts))
        distinct = texts.drop_nulls().unique(maintain_order=True)
        values = []
        for text in distinct:
            try:
                values.append(parse(text))
            except ValueError as error:
                self.fail(column, texts == text, str(error))
        parsed = pl.Series(values, dtype=dtype)
        return texts.replace_strict(distinct, parsed, default=None, return_dtype=dtype).alias(column)

    def refuse(self, column: str, faulty: pl.Series, problem: str) -> None:
        """Stop at the first faulty row, if there is one."""
        if faulty.any():
            self.fail(column, faulty, problem)

    def fail(self, column: str, faulty: pl.Series, problem: str, *choices: Choice) -> NoReturn:
        """Stop at the first faulty row, naming its place and value. `problem` ends in a remedy."""
        index = faulty.arg_true()[0]
        text = self[column][index]
        problem, *remedy = re.split(r"(?<=\.) (?=[A-Z])", problem, maxsplit=1)
        raise InputError(
            f"{'the empty cell' if text is None else quoted(text)} {problem}",
            place=f"{self.name}, row {self.cells[ROW][index]}, column {quoted(self.headers[column])}",
            remedy="".join(remedy),
            choices=choices,
        )


def named_rows(rows: Sequence[tuple[int, str]]) -> str:
    """`2 rows: 7 ("Total") and 9 ("Source")`."""
    return f"{counted(len(rows), 'row')}: {listed((f'{row} ({quoted(text, 30)})' for row, text in rows), 5)}"

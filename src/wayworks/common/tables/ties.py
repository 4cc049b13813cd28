"""Columns that fit one name equally well. That is a question only if it changes the answer."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from wayworks.common.errors import Choice, InputError
from wayworks.common.tables.header_row import with_samples
from wayworks.common.tables.table import Table

Answer = Callable[[Table], pl.DataFrame]


def open_ties(table: Table, answer: Answer | None = None) -> list[InputError]:
    """A question for each tie that changes the `answer`, or with none given, whose columns differ at all."""
    questions = []
    for name, rivals in table.ties.items():
        outcomes = [_outcome(with_rival(table, name, rival), name, answer) for rival in rivals]
        if not all(each.equals(outcomes[0]) for each in outcomes):
            samples = tuple(str(table.cells[rival].drop_nulls().first() or "") for rival in rivals)
            questions.append(
                tie_question(table.name, Choice("column", tuple(rivals.values()), name, samples))
            )
    return questions


def with_rival(table: Table, name: str, rival: str) -> Table:
    """With one of the tied columns in the role."""
    headers = {**table.headers, name: table.ties[name][rival]}
    return replace(table.with_texts(name, table.cells[rival]), headers=headers)


def tie_question(place: str, choice: Choice) -> InputError:
    problem = f"the columns {with_samples(choice)} could each be the {choice.column}."
    return InputError(problem, place=place, remedy="Rename one, or choose.", choices=[choice])


def _outcome(table: Table, name: str, answer: Answer | None) -> pl.DataFrame:
    try:
        return answer(table) if answer else table.cells.select(name)
    except InputError as error:
        return pl.DataFrame({"error": [str(error)]})

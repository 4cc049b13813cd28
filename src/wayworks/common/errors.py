"""The one error that users are meant to see, and the wording that its messages share."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Input that cannot be used. The message gives the place, the problem and the remedy."""


def quoted(value: object, most: int = 60) -> str:
    """A user's value in quotes, on one line and cut short."""
    text = " ".join(str(value).split())
    return f'"{text}"' if len(text) <= most else f'"{text[:most]}..."'


def listed(names: Iterable[object], most: int = 8) -> str:
    """Names as in a sentence: `A, B and C`, or `A, B and 5 more`."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most:] = [f"{len(words) - most} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: float, noun: str) -> str:
    """`1 flight`, `1,200 flights`."""
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not known: the nearest one, or else the choices."""
    by_lower = {choice.lower(): choice for choice in known}
    if near := get_close_matches(name.lower(), by_lower, n=1):
        return f"Did you mean {quoted(by_lower[near[0]])}?"
    return f"The choices are {listed(by_lower.values(), most=30)}."


def chosen(choices: Mapping[str, T], name: str, what: str) -> T:
    """The choice of that name, in any letter case."""
    for key, choice in choices.items():
        if key.lower() == name.strip().lower():
            return choice
    raise InputError(f"{what} {quoted(name)} is not known. {suggestion(name, choices)}")

"""The one error that users are meant to see, and the wording that its messages share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Choice:
    """An option that would settle an error, for each interface to offer in its own way."""

    option: str  # such as `date_order`, or `column`
    values: tuple[str, ...] = ()  # the likely answers, best first
    column: str = ""  # for the option `column`: the one whose header is asked for
    samples: tuple[str, ...] = ()  # for each likely header, a cell below it
    example: str = ""  # where the answers cannot be listed

    def as_option(self) -> str:
        """As it is typed on the command line."""
        flag = f"--{self.option.replace('_', '-')}"
        if self.column:
            return f"{flag} {self.column}=HEADER"
        return f"{flag}, like {flag} {self.example}" if self.example else flag


class InputError(ValueError):
    """Input that cannot be used. As text it is one line, with its choices as command-line options."""

    def __init__(
        self, problem: str, *, place: str = "", remedy: str = "", choices: Sequence[Choice] = ()
    ) -> None:
        self.place, self.problem, self.remedy, self.choices = place, problem, remedy, tuple(choices)
        if choices:
            remedy = f"{remedy.removesuffix('.')} with {listed(each.as_option() for each in choices)}."
        super().__init__(" ".join(filter(None, [place and f"{place}:", problem, remedy])))


def refuse_together(errors: Sequence[InputError]) -> None:
    """Raise any errors as one, so that a user can make every choice before trying again."""
    if len(errors) == 1:
        raise errors[0]
    if errors:
        problems = dict.fromkeys(each.problem for each in errors)
        raise InputError(
            " Also, ".join(problems),
            place=listed(dict.fromkeys(each.place for each in errors)),
            remedy="Settle these.",
            choices=list(dict.fromkeys(choice for each in errors for choice in each.choices)),
        )


def quoted(value: object, most: int = 60) -> str:
    """A user's value in quotes, on one line and cut short."""
    text = " ".join(str(value).split())
    return f'"{text}"' if len(text) <= most else f'"{text[:most]}..."'


def listed(names: Iterable[object], most: int = 8) -> str:
    """Names as in a sentence: `A, B and C`, or `A, B and 5 more`."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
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

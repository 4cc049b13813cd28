"""Errors and findings in the page's words: they name its controls, and never a command or its options."""

import re
from dataclasses import dataclass
from typing import Self

from wayworks.common.errors import Choice, InputError
from wayworks.terminal.studio.project.choices import COMMANDS, section_for
from wayworks.terminal.studio.project.roles import ROLES

_UNITS = {"s": "seconds", "min": "minutes", "h": "hours", "m": "metres", "m2": "m²", "m_s": "m/s"}
_LABELS = {
    "date": "Day",
    "as_of": "Latest count",
    "scenario": "What-if",
    "column": "Columns",
    "no_amend": "The shifts as they are",
    "terminal_code": "Terminal code",
    "timezone": "Time zone",
    "counts_sheet": "Sheet of the counts",
    "wait": "Longest security wait, minutes",
    "per": "In each",
    "block": "Change every, minutes",
    "min_open": "Stay open, minutes",
    "every": "Days between forecasts",
    "history": "Days to learn from",
    "demand": "Passengers, times the forecast",
    "show_up_earlier_min": "They come earlier, minutes",
    "checkin": "Check-in",
    "checkin_service_s": "Check-in, seconds",
    "passengers_per_lane_hour": "Per lane and hour",
    "bags_per_min": "Bags a minute",
    "off_per_min": "Off a minute",
    "wait_min": "Wait limit, minutes",
    "start": "From",
    "end": "To",
}
_OTHER_FLAGS = {"column", "units", "queue", "no_amend"}
_FLAGS = {name for each in COMMANDS.values() for name in each.__dataclass_fields__} | _OTHER_FLAGS
_FLAG = "|".join(sorted((name.replace("_", "-") for name in _FLAGS), key=len, reverse=True))
_REWORDINGS = (
    (rf" \(--(?:{_FLAG})\)|, like --(?:{_FLAG}) \S*[^\s.]|; `wayworks [^`]*` writes[^.]*", ""),
    (r"--column (\w+)=HEADER", r"“\1 = its header” in --column"),
    (r"--column (\w+)=", r"“\1 =” in --column"),
    (r"Give a --date", "Choose a day"),
    (r"Give --days", "Make “Days”"),
    (r"(?:,? or)? (?:give an earlier |another --date or )--as-of", ""),
    (
        r"Give the terminal.toml beside this report.*",
        "Write the values into the terminal, with the button above.",
    ),
    (r"Give lanes to --lanes.*", "Give it a column of servers."),
)


def label(key: str) -> str:
    """What the page calls an option, or a key of a file."""
    if key in _LABELS:
        return _LABELS[key]
    found = re.fullmatch(rf"(.+?)_({'|'.join(_UNITS)})", key)
    name, unit = found.groups() if found else (key, "")
    return name.replace("_", " ").replace("checkin", "check-in").capitalize() + (unit and f", {_UNITS[unit]}")


def reworded(text: str, link: str = "{}") -> str:
    """A sentence that was written for the command line. `link` frames the name of a saved option."""
    for pattern, words in _REWORDINGS:
        text = re.sub(pattern, words, text)
    return re.sub(rf"(?<![\w-])--({_FLAG})(?![\w-])", lambda found: _control(found[1], link), text)


def _control(flag: str, link: str) -> str:
    option = flag.replace("-", "_")
    title = next((role.title for role in ROLES.values() if role.option == option), label(option))
    is_saved = option != "days" and any(section_for(command, option) for command in ("plan", "backtest"))
    return f"“{link.format(title) if is_saved else title}”"


@dataclass(frozen=True)
class Question:
    """A choice that the page can save, and the table of the project file that takes it."""

    section: str
    choice: Choice

    @property
    def title(self) -> str:
        column = self.choice.column.replace("_", " ")
        return f"The column with the {column}" if column else label(self.choice.option)

    @property
    def answers(self) -> list[tuple[str, str]]:
        """Each likely value, with a sample of what it would read."""
        samples = [*self.choice.samples, *[""] * len(self.choice.values)]
        return list(zip(self.choice.values, samples, strict=False))


@dataclass(frozen=True)
class Problem:
    """An `InputError` for the page."""

    text: str
    questions: tuple[Question, ...] = ()

    @classmethod
    def of(cls, error: InputError, command: str = "forecast") -> Self:
        questions = tuple(
            Question(section, choice)
            for choice in error.choices
            if (section := section_for(command, "columns" if choice.column else choice.option))
        )
        remedy = error.remedy
        if error.choices:
            controls = "below" if questions else f"with “{label(error.choices[0].option)}”"
            remedy = f"{remedy.removesuffix('.')} {controls}."
        words = filter(None, [error.place and f"{error.place}:", error.problem, remedy])
        return cls(reworded(" ".join(words)), questions)

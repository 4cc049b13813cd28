"""The kinds of file that a project holds, and the names that they may have."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath

from wayworks.common.errors import InputError

TOML = (".toml",)
TABLES = (".csv", ".tsv", ".txt", ".dat", ".ssim", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet")
MODELS = (".safetensors",)
ENDINGS = (*TOML, *TABLES, *MODELS)

_UNSAFE = re.compile(r'[<>:"/\\|?*]')  # on some file system
_MOST_BYTES = 120


@dataclass(frozen=True)
class Role:
    """An input. A file called `stem` plays it, unless the project file names another."""

    option: str
    stem: str
    title: str
    purpose: str
    endings: tuple[str, ...] = TABLES
    several: bool = False

    def file_name(self, given: str) -> str:
        """The user's own name for a file, as far as it is safe, and with an ending that tells its kind."""
        path = PureWindowsPath(given)
        known = path.suffix.lower() in self.endings
        ending = path.suffix if known else ".txt" if self.endings is TABLES else self.endings[0]
        return (safe_stem(path.stem if known else path.name) or self.stem) + ending


ROLES = {
    role.stem: role
    for role in (
        Role(
            "schedule",
            "schedule",
            "Flight schedule",
            "CSV, Excel or SSIM. It is all that you need.",
            several=True,
        ),
        Role("counts", "counts", "Passenger counts", "Past flow at security makes forecasts far better."),
        Role("terminal", "terminal", "Terminal", "Your building, for real waits and crowding.", TOML),
        Role("servers", "roster", "Usual roster", "Open lanes, desks and booths, if not the terminal's."),
        Role("log", "waits", "Measured waits", "A queue log, to fit service times to."),
        Role("staff", "staff", "Staff", "Shift rules and costs, to turn a plan into shifts.", TOML),
        Role("special_days", "events", "Special days", "Dates of fairs, strikes and other unusual days."),
        Role("behaviour", "behaviour", "Behaviour", "A learned model of what passengers do.", MODELS),
    )
}


@dataclass(frozen=True)
class Shelf:
    """A folder of files that users name and choose among."""

    folder: str
    ending: str
    noun: str
    also: str = ""  # a file outside it, as `init` writes one

    def holds(self, name: str) -> bool:
        return name.startswith(f"{self.folder}/")

    def file_name(self, title: str) -> str:
        if not (stem := safe_stem(title)):
            raise InputError(f"Give the {self.noun} a name.")
        return f"{self.folder}/{stem}{self.ending}"


WHAT_IFS = Shelf("what-ifs", ".toml", "what-if", also="scenario.toml")
ROSTERS = Shelf("rosters", ".csv", "roster")
SHIFTS = Shelf("shifts", ".csv", "set of shifts")


def safe_stem(text: str) -> str:
    """It cannot hide a file, pass for an option or name a device."""
    plain = "".join(filter(str.isprintable, _UNSAFE.sub(" ", text)))
    stem = " ".join(plain.split()).encode()[:_MOST_BYTES].decode(errors="ignore").strip(" .-~")
    return f"{stem}_" if re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d|wayworks", stem) else stem


def has_ending(name: str, endings: tuple[str, ...] = ENDINGS) -> bool:
    return PurePosixPath(name).suffix.lower() in endings

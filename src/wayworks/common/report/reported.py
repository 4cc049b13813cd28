"""What every command's result can do: print its findings, make its report, and save itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from wayworks.common.files import PathLike
from wayworks.common.report.page import Headline
from wayworks.common.results import REPORT, check_folder, save_result


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Reported(ABC):
    """Printing it gives the findings in words."""

    TABLES: ClassVar[tuple[str, ...]]  # the attributes that are saved as CSV
    FILES: ClassVar[tuple[str, ...]] = ()  # what else `_files` adds

    summary: Mapping[str, Any]
    inputs: tuple[Path, ...] = ()  # never replaced by `save`

    @abstractmethod
    def title(self) -> str:
        """What it is about."""

    @abstractmethod
    def headlines(self) -> list[Headline]:
        """The findings, the most needed first."""

    @abstractmethod
    def report(self) -> str:
        """The report, as one page of HTML that opens offline."""

    def save(self, folder: PathLike) -> Path:
        """Write the tables as CSV, with `summary.json` and `report.html`."""
        return save_result(folder, self._files(), self.summary, inputs=self.inputs)

    @classmethod
    def check_folder(cls, folder: Path, inputs: Iterable[Path] = ()) -> None:
        """Refuse, before any work is done, a folder that `save` would refuse."""
        check_folder(folder, [REPORT, *cls.FILES, *(f"{name}.csv" for name in cls.TABLES)], inputs=inputs)

    def _files(self) -> dict[str, Any]:
        return {REPORT: self.report(), **{f"{name}.csv": getattr(self, name) for name in self.TABLES}}

    def __repr__(self) -> str:
        return "\n".join([self.title(), *(f"  {headline.text}" for headline in self.headlines())])
